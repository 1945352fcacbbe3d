#include "src/results/overlap_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/geometry.hpp"
#include "kernels/elements/cohesive_facet.hpp"
#include "topology/core/prepared_loop.hpp"
#include "topology/solid/tet_overlap.hpp"

namespace cleave {
namespace {

/// In the plane its volume is an area.
using FoundOverlap = solids::TetOverlap;

/// Past this depth, elements with no free side may be overlapped too.
constexpr double kShallow = 0.2;

NodeId node_in(const Frame& frame, ElementId element, int k) {
  return frame.element_to_nodes[std::size_t{1} * frame.nodes_per_element * element + k];
}

PlacedMesh placed_mesh(const Problem& problem, const Frame& frame) {
  return {problem.mesh, problem.order, [&frame](ElementId element, int k) {
            const NodeId node = node_in(frame, element, k);
            return frame.points[node] + frame.displacement[node];
          }};
}

solids::PlacedTets placed_tets(const Problem& problem, const Frame& frame) {
  return {problem.solid, problem.order, [&frame](ElementId element, int k) {
            const NodeId node = node_in(frame, element, k);
            return frame.solid->points[node] + frame.solid->displacement[node];
          }};
}

/// Those with a side on the boundary, or whose neighbor there has other nodes.
std::vector<bool> with_free_sides(const Problem& problem, const Frame& frame) {
  const auto is_joined = [&](FacetId id) {
    const Facet& facet = problem.facets.list[id];
    const auto node = [&](int face, int point) {
      return node_in(frame, facet.element[face],
                     frame.solid ? solids::facet_node(facet, face, point) : facet_node(facet.side[face], face, point));
    };
    bool joined = facet.interior();
    for (int point = 0; joined && point < points_per_facet(problem); ++point) joined = node(0, point) == node(1, point);
    return joined;
  };
  std::vector<bool> is_free(problem.element_count());
  for_each_prepared(problem.facets.count(), is_joined, [&](FacetId id, bool joined) {
    if (joined) return;
    const Facet& facet = problem.facets.list[id];
    is_free[facet.element[0]] = true;
    if (facet.interior()) is_free[facet.element[1]] = true;
  });
  return is_free;
}

/// Empty if there are none.
std::vector<bool> bordering_slits(const Problem& problem) {
  std::vector<bool> borders;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (problem.facet_to_law[id] != kNotch || problem.contact.closes(id)) continue;
    borders.resize(problem.element_count());
    for (const ElementId element : problem.facets.list[id].element) borders[element] = true;
  }
  return borders;
}

/// In mean edges, but nothing for an element with a corner on a wide slit, since it may reach into that gap.
DepthScale outside_wide_slits(const Model& model) {
  const Problem& problem = model.problem;
  DepthScale scale = problem.is_solid() ? in_mean_edges(problem.solid) : in_mean_edges(problem.mesh);
  if (model.wide_slits.empty()) return scale;
  std::vector<bool> is_on_slit(count_corners(problem));
  for (const WideSlit& slit : model.wide_slits) {
    const Facet& facet = problem.facets.list[slit.facet];
    for (int point = 0; point < problem.dimension(); ++point)
      is_on_slit[site_of(problem, {facet.element[0], side_node(problem, facet.side[0], point)})] = true;
  }
  return [&problem, is_on_slit, scale](ElementId a, ElementId b, double move) {
    for (int k = 0; k < corners_per_element(problem); ++k) {
      if (is_on_slit[site_of(problem, {a, k})] || is_on_slit[site_of(problem, {b, k})]) return 0.0;
    }
    return scale(a, b, move);
  };
}

FoundOverlap overlap_among(const Model& model, const Frame& frame, const std::vector<bool>& chosen) {
  if (frame.solid) return measure_overlap(placed_tets(model.problem, frame), chosen, outside_wide_slits(model));
  const auto [depth, place, area] =
      measure_overlap(placed_mesh(model.problem, frame), chosen, outside_wide_slits(model));
  return {depth, in_space(place), area};
}

/// How much further than its width the faces of a slit have closed, in lengths of the facet.
FoundOverlap closure_beyond_width(const PlacedMesh& placed, const Facet& facet, double width) {
  const auto place = [&](int face, int point) {
    return placed.place(facet.element[face], facet_node(facet.side[face], face, point));
  };
  const FacetFrame frame = facet_pose(place(0, 1) - place(0, 0)).frame;
  const auto closure = [&](int point) { return frame.resolve(place(0, point) - place(1, point)).normal; };
  return {(larger(closure(0), closure(1)) - width) / norm(facet_vector(placed.mesh, facet)), in_space(place(0, 0))};
}

/// About the largest in the frame.
double peak_strain(const Problem& problem, const Frame& frame) {
  double stress = 0;
  for (const Stress& own : frame.stress)
    stress = std::max({stress, std::abs(own.xx), std::abs(own.yy), std::abs(own.xy)});
  if (frame.solid) {
    for (const auto& [xx, yy, zz, xy, yz, xz] : frame.solid->stress)
      stress = std::max({stress, std::abs(xx), std::abs(yy), std::abs(zz), std::abs(xy), std::abs(yz), std::abs(xz)});
  }
  return stress / std::ranges::max(problem.materials, {}, &Material::young).young;
}

void keep_if_deeper(const FoundOverlap& overlap, double time, DeepestOverlap& deepest) {
  if (overlap.depth > deepest.depth) deepest = {overlap.depth, time, overlap.place};
}

void keep_deepest_in_slits(const Model& model, const Frame& frame, DeepestOverlap& deepest) {
  const Problem& problem = model.problem;
  for (const auto [facet, width] : model.wide_slits) {
    keep_if_deeper(closure_beyond_width(placed_mesh(problem, frame), problem.facets.list[facet], width), frame.time,
                   deepest);
  }
  const std::vector<bool> borders_slit = bordering_slits(problem);
  if (borders_slit.empty()) return;
  // A slit that closes by as much as the elements strain should have carried a pressure like theirs.
  const FoundOverlap overlap = overlap_among(model, frame, borders_slit);
  if (overlap.depth > 0 && overlap.depth > smaller(1e-3, 0.5 * peak_strain(problem, frame)))
    keep_if_deeper(overlap, frame.time, deepest);
}

std::string describe(const Problem& problem, const DeepestOverlap& deepest) {
  return fmt::format("by {:.2g} of an edge at {} at t = {:.4g}", deepest.depth, place_text(problem, deepest.place),
                     deepest.time);
}

}  // namespace

void OverlapWatch::add(const Model& model, const Frame& frame) {
  measure_among(model, frame, with_free_sides(model.problem, frame));
  keep_deepest_in_slits(model, frame, in_slit);
}

double OverlapWatch::finish(const Model& model, const Frame& frame) {
  const Problem& problem = model.problem;
  keep_deepest_in_slits(model, frame, in_slit);
  // Without contact, a piece may have gone wholly into another between two frames.
  const bool may_hide =
      !problem.contact.is_general && std::ranges::any_of(frame.fragment, [](std::int32_t id) { return id > 0; });
  const auto needs_wider_look = [&] { return anywhere.depth > 0 || may_hide; };
  std::vector<bool> chosen = with_free_sides(problem, frame);
  const auto count_left_out = [&] { return std::count(chosen.begin(), chosen.end(), false); };
  // A wider look finds all that this one would, and in a shattered body it costs no more.
  if (!needs_wider_look() || 2 * count_left_out() > std::ssize(chosen)) measure_among(model, frame, chosen);
  if (!needs_wider_look()) return 0;
  if (anywhere.depth < kShallow) {
    chosen = frame.solid ? with_those_near(placed_tets(problem, frame), chosen)
                         : with_those_near(placed_mesh(problem, frame), chosen);
    const double area = measure_among(model, frame, chosen);
    if (anywhere.depth < kShallow || count_left_out() == 0) return area;
  }
  return measure_among(model, frame, std::vector(chosen.size(), true));
}

double OverlapWatch::measure_among(const Model& model, const Frame& frame, const std::vector<bool>& chosen) {
  const FoundOverlap overlap = overlap_among(model, frame, chosen);
  keep_if_deeper(overlap, frame.time, anywhere);
  return overlap.volume;
}

std::vector<std::string> OverlapWatch::warnings(const Problem& problem, double area) const {
  std::vector<std::string> found;
  if (in_slit.depth > 0) {
    found.push_back(fmt::format(
        "the faces of a notch passed through each other {}. If it is a closed flaw, give its [[notch]] contact = true. "
        "If it is an open cut, {}.",
        describe(problem, in_slit), problem.is_solid() ? "leave the gap in the mesh" : "give it its width"));
  }
  // A few percent of an edge is a crack's slip. Without contact, so is a lone corner a little way into its neighbor.
  const bool is_slight = anywhere.depth < (problem.contact.is_general || area > 1e-3 ? 0.1 : 0.4) && area < 0.05;
  if (is_slight || in_slit.depth > smaller(0.5 * anywhere.depth, kShallow)) return found;
  const std::string fact = fmt::format("{}, and {:.2g}% of the body lies on other elements at the end",
                                       describe(problem, anywhere), 100 * area);
  if (problem.contact.is_general) {
    found.push_back(fmt::format(
        "pieces overlapped in spite of contact, {}. Look there for supports or obstacles that leave them no room, or "
        "for crushed elements; else use a shorter time.step.",
        fact));
  } else {
    found.push_back(fmt::format(
        R"(pieces passed through each other {}. To make them collide, set contact = "all" under [model].)", fact));
  }
  return found;
}

}  // namespace cleave
