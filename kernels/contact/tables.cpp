#include "kernels/contact/tables.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "topology/core/box.hpp"
#include "topology/core/disjoint_sets.hpp"
#include "topology/core/permutation.hpp"

namespace cleave::contact {
namespace {

std::int64_t count_first_faces(const Problem& problem) {
  std::int64_t faces = 0;
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet)
    faces += !problem.facets.list[facet].interior() ? 1 : problem.facet_to_law[facet] == kNotch ? 2 : 0;
  return faces;
}

std::vector<float> edge_lengths(const Problem& problem) {
  std::vector<float> lengths(problem.facets.list.size());
  for (std::size_t k = 0; k < lengths.size(); ++k)
    lengths[k] = static_cast<float>(norm(facet_vector(problem.mesh, problem.facets.list[k])));
  return lengths;
}

float first_decile(std::vector<float> values) {
  const auto tenth = values.begin() + std::ssize(values) / 10;
  std::ranges::nth_element(values, tenth);
  return *tenth;
}

Scales scales_of(const Problem& problem) {
  std::vector<float> lengths = edge_lengths(problem);
  const auto [shortest, longest] = std::ranges::minmax(lengths);
  Scales scales = solver_scales(problem);
  scales.shortest = shortest;
  // The shortest edge sets the step, and so how far a point moves in one. The lattice is far finer than that, unless
  // the longest edge would then no longer fit it.
  const double skin = 0.1 * shortest;
  scales.longest_level = std::min(std::ilogb(longest / skin) + 7, 25);
  scales.units = std::ldexp(1.0, scales.longest_level) / longest;
  scales.skin = rough(larger(skin * scales.units, 4));
  scales.most_inset =
      rough(kMostInset * (problem.part != nullptr ? short_edge(problem) : first_decile(std::move(lengths))));
  return scales;
}

std::vector<Pad> find_pads(const Problem& problem, const Numbering& numbering) {
  const SupportBoxes boxes = support_boxes(problem);
  std::vector<Pad> pads;
  for (const Facet& facet : problem.facets.list) {
    if (facet.interior()) continue;
    const auto [start, end] = facet_corners(problem.mesh, facet);
    if (!boxes.contains(start) || !boxes.contains(end)) continue;
    const auto [low, high] = boxes.at(start);
    pads.push_back({3 * numbering.input_to_element[facet.element[0]] + facet.side[0], xy_of(0.5 * (low + high)),
                    xy_of(0.5 * (high - low))});
  }
  std::ranges::sort(pads, {}, &Pad::side);
  return pads;
}

}  // namespace

double short_edge(const Problem& problem) {
  return problem.part != nullptr ? problem.part->whole.short_edge : first_decile(edge_lengths(problem));
}

SupportBoxes support_boxes(const Problem& problem) {
  if (problem.part != nullptr) return problem.part->support_boxes;
  if (!problem.contact.is_general || problem.supports.empty()) return {};
  const Mesh& mesh = problem.mesh;
  std::vector<bool> is_held(mesh.points.size());
  for (const Support& support : problem.supports) {
    if (support.at.node < 3) is_held[mesh.triangles[support.at.element][support.at.node]] = true;
  }
  DisjointSets joined(mesh.points.size());
  for (const Facet& facet : problem.facets.list) {
    const auto [start, end] = facet_corners(mesh, facet);
    if (!facet.interior() && is_held[start] && is_held[end]) joined.join(start, end);
  }
  std::map<SiteId, Box> around;
  for (SiteId site = 0; site < std::ssize(is_held); ++site) {
    if (is_held[site]) around[joined.root(site)].add(mesh.points[site]);
  }
  SupportBoxes boxes;
  for (SiteId site = 0; site < std::ssize(is_held); ++site) {
    if (is_held[site])
      boxes[site] = {in_space(around[joined.root(site)].low), in_space(around[joined.root(site)].high)};
  }
  return boxes;
}

MaterialRange material_range(const Problem& problem) {
  if (problem.part != nullptr) return problem.part->whole.material_range;
  MaterialRange range{0, HUGE_VAL, 0};
  const auto include = [&](double young, double density) {
    range = {larger(range.fastest_wave, std::sqrt(young / density)), smaller(range.lightest, density),
             larger(range.heaviest, density)};
  };
  if (problem.graded.empty() && problem.scaled_density.empty()) {
    for (const Material& material : problem.materials) include(material.young, material.density);
  } else {
    for (ElementId element = 0; element < problem.element_count(); ++element)
      include(problem.constants_of(element).young, problem.inertial_density(element));
  }
  return range;
}

Scales solver_scales(const Problem& problem) {
  const auto [fastest, lightest, heaviest] = material_range(problem);
  const double speed = std::ldexp(2.0, std::ilogb(fastest));
  // Heavy nodes feel each other only slowly through light ones. An iteration's number must fit in a byte.
  const double iterations = std::clamp(2 * heaviest / lightest, 16.0, 250.0);
  // A quantum moves a point far less than the round-off of its position, and 2^63 of them are far faster than anything
  // can be.
  return {.speed = speed,
          .quantum = 0x1p-57 * speed,
          .tolerance = 0.016 / iterations,
          .most_iterations = static_cast<int>(iterations),
          .crack_play = conserves(problem) ? kConservingPlay : 0};
}

std::vector<Rule> rules_of(const Problem& problem) {
  std::vector<Rule> rules;
  rules.reserve(problem.contact.rules.size());
  auto next_sum = static_cast<std::int32_t>(problem.boundaries.size());
  for (const ContactRule& rule : problem.contact.rules)
    rules.push_back({rule.friction, rule.is_reported ? next_sum++ : kNone});
  return rules;
}

std::vector<ClosedNotch> closed_notches_of(const Problem& problem, const std::vector<FacetId>& facet_to_input) {
  std::vector<ClosedNotch> notches = problem.contact.closed_notches;
  if (notches.empty()) return notches;
  const auto input_to_facet = inverse_permutation(facet_to_input);
  for (ClosedNotch& notch : notches) notch.facet = input_to_facet[notch.facet];
  std::ranges::sort(notches, {}, &ClosedNotch::facet);
  return notches;
}

Tables tabulate(const Problem& problem, const Numbering& numbering) {
  const Contact& contact = problem.contact;
  Tables tables{.closed_notches = closed_notches_of(problem, numbering.facet_to_input),
                .pads = find_pads(problem, numbering),
                .rules = rules_of(problem),
                .first_faces = count_first_faces(problem),
                .scales = scales_of(problem)};
  if (!contact.element_to_roles.empty()) {
    for (const ElementId input : numbering.element_to_input)
      tables.element_to_roles.push_back(contact.element_to_roles[input]);
  }
  return tables;
}

std::int64_t with_spare_room(std::int64_t size, std::int64_t most_spare) {
  return size + std::max(std::min(size / 4, most_spare), std::min<std::int64_t>(size, 1 << 14));
}

std::size_t first_footprint(const Problem& problem) {
  if (!problem.contact.is_on()) return 0;
  constexpr std::size_t kBytesPerPoint = 96;
  return 3 * sizeof(std::int32_t) * problem.mesh.triangles.size() +
         kBytesPerPoint * points_per_facet(problem.order) * with_spare_room(count_first_faces(problem)) +
         sizeof(ContactRoles) * problem.contact.element_to_roles.size();
}

State renumbered(State state, const std::vector<ElementId>& element_map) {
  std::erase_if(state.forces, [](const LastForce& last) { return !(last.force.x > 0); });
  const auto renumber = [&](std::int32_t& side) { side = 3 * element_map[side / 3] + side % 3; };
  for (LastForce& last : state.forces) {
    renumber(last.side);
    if (last.kind != PairKind::kObstacle) renumber(last.target_side);
  }
  std::ranges::sort(state.forces, {}, [](const LastForce& last) {
    return std::tuple(last.side, last.place, last.kind, last.target_side, last.target_place);
  });
  return state;
}

std::vector<LastForce> named_by_sides(const ForceChains& chains, std::span<const Face> faces, int order) {
  const auto side = [&](std::int32_t point) { return faces[point / (order + 1)].side; };
  const auto place = [&](std::int32_t point) { return static_cast<std::int8_t>(point % (order + 1)); };
  std::vector<LastForce> named;
  for (std::int32_t face = 0; face < std::ssize(faces); ++face) {
    for (std::int32_t next = chains.first_links[face]; next != 0; next = chains.links[next - 1].next) {
      const ForceLink& link = chains.links[next - 1];
      const Pair pair = link.key.pair((order + 1) * face);
      const bool is_obstacle = pair.kind() == PairKind::kObstacle;
      named.push_back({widened(chains.forces[next - 1]), link.credit, side(pair.point),
                       is_obstacle ? pair.target() : side(pair.target()), place(pair.point),
                       place(is_obstacle ? 0 : pair.target()), pair.kind()});
    }
  }
  return named;
}

ForceChains named_by_points(std::span<const LastForce> forces, std::span<const std::int32_t> side_to_face, int order,
                            std::int32_t faces) {
  const auto point_at = [&](std::int32_t side, int place) { return (order + 1) * (side_to_face[side] - 1) + place; };
  ForceChains chains{.first_links = std::vector<std::int32_t>(faces)};
  for (const LastForce& last : forces) {
    const std::int32_t point = point_at(last.side, last.place);
    const std::int32_t target =
        last.kind == PairKind::kObstacle ? last.target_side : point_at(last.target_side, last.target_place);
    if (point < 0 || target < 0 || !(rough(last.force.x) > 0)) continue;
    std::int32_t& first = chains.first_links[point / (order + 1)];
    chains.links.push_back({ForceKey::of(Pair::of(point, target, last.kind), last.place), first, rough(last.credit)});
    chains.forces.push_back(rough(last.force));
    first = static_cast<std::int32_t>(chains.links.size());
  }
  return chains;
}

}  // namespace cleave::contact
