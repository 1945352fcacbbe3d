#include <fmt/format.h>

#include "kernels/dynamics/geometry.hpp"
#include "src/model/draft.hpp"
#include "topology/solid/tet_overlap.hpp"

namespace cleave {
namespace {

constexpr double kDeepestAtStart = 0.08;

void read_roles(Draft& draft, const std::vector<Entry>& tables) {
  if (std::ranges::none_of(tables, [](const Entry& table) { return table.has("between"); })) return;
  std::vector<ContactRoles>& roles = draft.problem.contact.element_to_roles;
  roles.resize(draft.problem.element_count());
  std::uint64_t bit = 1;
  for (const Entry& table : tables) {
    if (const auto between = table.find("between")) {
      const auto sides = between->pair(R"(["platen", "rock"])");
      for (int k = 0; k < 2; ++k) {
        for (const Group* group : draft.groups->match(sides[k], {draft.dimension()})) {
          for (const ElementId element : group->elements)
            (k == 0 ? roles[element].first : roles[element].second) |= bit;
        }
      }
    } else {
      for (ContactRoles& own : roles) own = {own.first | bit, own.second | bit};
    }
    bit <<= 1;
  }
}

void warn_of_lost_friction(Draft& draft, const std::vector<Entry>& tables) {
  const Problem& problem = draft.problem;
  bool has_friction =
      std::ranges::any_of(problem.laws, [](const auto& law) { return law.friction > 0; }) ||
      std::ranges::any_of(problem.contact.closed_notches, [](ClosedNotch notch) { return notch.friction > 0; });
  for (std::size_t k = 0; k < tables.size(); ++k) {
    const auto friction = tables[k].find("friction");
    if (has_friction && !friction)
      draft.warn(tables[k],
                 "it gives no friction, so its faces have none, whatever other tables say. Give it a friction, even if "
                 "that is 0");
    if (k > 0 && !tables[k].has("between"))
      draft.warn(tables[k],
                 "it is for all faces, so the friction of the entries before it has no effect. Put it first");
    has_friction = has_friction || (friction && friction->number(kNotNegative) > 0);
  }
}

void warn_of_joined_groups(Draft& draft, const std::vector<Entry>& tables) {
  const Problem& problem = draft.problem;
  const std::vector<ContactRoles>& roles = problem.contact.element_to_roles;
  std::uint64_t joined = 0;
  for (FacetId id = 0; !roles.empty() && id < problem.facets.count(); ++id) {
    const Facet& facet = problem.facets.list[id];
    if (!facet.interior() || problem.facet_to_law[id] != kUnbreakable) continue;
    const ContactRoles a = roles[facet.element[0]], b = roles[facet.element[1]];
    joined |= (a.first & ~a.second & b.second & ~b.first) | (b.first & ~b.second & a.second & ~a.first);
  }
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if ((joined >> k & 1U) != 0)
      draft.warn(tables[k],
                 "its two groups share nodes, so they are welded there and do not touch. Mesh them apart, or cut them "
                 "with a [[notch]] that has contact = true");
  }
}

/// Its depth, in shortest edges, and its place.
std::pair<double, Vec3> initial_overlap(const Draft& draft) {
  const Problem& problem = draft.problem;
  std::vector<bool> is_outer(problem.element_count());
  for (const Facet& facet : problem.facets.list) {
    if (!facet.interior()) is_outer[facet.element[0]] = true;
  }
  // A piece may lie wholly within another, where no outline crosses.
  const bool may_hide = label_pieces(problem, std::vector<bool>(problem.facets.list.size())).count > 1;
  const auto place = [&](ElementId element, int node) {
    return position_of(problem, {element, node}) + draft.displacement_of({element, node});
  };
  const auto scale = [&](ElementId a, ElementId b, double move) {
    return move / larger(shortest_edge(problem, a), shortest_edge(problem, b));
  };
  if (problem.is_solid()) {
    const solids::PlacedTets placed{problem.solid, problem.order, place};
    const auto overlap =
        measure_overlap(placed, may_hide ? solids::with_those_near({problem.order, place}, is_outer) : is_outer, scale);
    return {overlap.depth, overlap.place};
  }
  if (may_hide) is_outer.assign(is_outer.size(), true);
  const Overlap overlap = measure_overlap(
      {problem.mesh, problem.order, [&](ElementId element, int node) { return xy_of(place(element, node)); }}, is_outer,
      scale);
  return {overlap.depth, in_space(overlap.place)};
}

/// Two meshes of one curve cut across each other by a few percent of an edge. Contact holds such an overlap, but could
/// not tell a deeper one from a body that lies on the far side of a face.
void refuse_initial_overlap(const Draft& draft) {
  const auto [depth, place] = initial_overlap(draft);
  if (depth <= kDeepestAtStart) return;
  draft.root.find("mesh")->refuse(
      fmt::format("the mesh overlaps itself at {}, by {:.2g} of the shortest edge there",
                  place_text(draft.problem, place), depth),
      R"(Move the bodies apart, or mesh their curved sides finer. To let them pass through each other, set model.contact = "crack_faces")");
}

}  // namespace

void read_contact(Draft& draft) {
  Contact& contact = draft.problem.contact;
  const std::vector<Entry> tables = draft.root.tables("contact");
  if (!tables.empty() && !contact.is_general)
    tables[0].refuse(R"(it has no effect while model.contact is "crack_faces")",
                     R"(Set contact = "all" under [model], or remove it)");
  if (tables.size() > kMaxContactRules)
    tables[kMaxContactRules].refuse(
        fmt::format("there are {} of these tables", tables.size()),
        fmt::format("Use at most {}; one pattern, such as \"grain*\", can name many groups", kMaxContactRules));
  warn_of_lost_friction(draft, tables);
  for (const Entry& table : tables) {
    const auto name = table.find("name");
    if (name && !table.has("between"))
      name->refuse("the forces between all elements add up to zero",
                   R"(Name two groups, as in between = ["platen", "rock"])");
    if (name) draft.model.contact_names.push_back(name->text());
    contact.rules.push_back({table.get_or("friction", 0.0).number(kNotNegative), name.has_value()});
  }
  read_roles(draft, tables);
  warn_of_joined_groups(draft, tables);
  if (contact.is_general) refuse_initial_overlap(draft);
}

}  // namespace cleave
