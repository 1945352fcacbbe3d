#include <fmt/format.h>

#include "src/model/draft.hpp"
#include "topology/overlap.hpp"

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

/// Two meshes of one curve cut across each other by a few percent of an edge. Contact holds such an overlap, but could
/// not tell a deeper one from a body that lies on the far side of a face.
void refuse_initial_overlap(const Draft& draft) {
  const Problem& problem = draft.problem;
  std::vector<bool> is_outer(problem.mesh.triangles.size());
  for (const Facet& facet : problem.facets.list) {
    if (!facet.interior()) is_outer[facet.element[0]] = true;
  }
  const auto place = [&](ElementId element, int node) {
    return problem.mesh.node_position(element, node) + xy_of(draft.displacement_of({element, node}));
  };
  const Labels pieces = label_pieces(problem.facets, std::vector<bool>(problem.facets.list.size()));
  // A piece may lie wholly within another, where no outline crosses.
  if (pieces.count > 1) is_outer.assign(is_outer.size(), true);
  const auto shortest_edge = [&](ElementId element) {
    const auto edge = [&](int k) {
      return norm(problem.mesh.corner(element, next_corner(k)) - problem.mesh.corner(element, k));
    };
    return std::min({edge(0), edge(1), edge(2)});
  };
  const Overlap overlap = measure_overlap(
      {problem.mesh, problem.order, place}, is_outer,
      [&](ElementId a, ElementId b, double move) { return move / larger(shortest_edge(a), shortest_edge(b)); });
  if (overlap.depth <= kDeepestAtStart) return;
  draft.root.find("mesh")->refuse(
      fmt::format("the mesh overlaps itself at ({:g}, {:g}), by {:.2g} of the shortest edge there", overlap.place.x,
                  overlap.place.y, overlap.depth),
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
  if (draft.problem.is_solid() && contact.is_on())
    draft.root.find("model")->find("contact")->refuse("a solid has contact only between a crack's own faces",
                                                      R"(Set contact = "crack_faces" under [model])");
  if (contact.is_general) refuse_initial_overlap(draft);
}

}  // namespace cleave
