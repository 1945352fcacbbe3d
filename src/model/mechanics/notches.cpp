#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/model/plane/notch_lines.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

std::vector<FacetId> notch_facets(Draft& draft, const Entry& table, ElementSearch& search) {
  if (table.has("from") || table.has("to")) return facets_on_line(draft, table, search);
  if (!table.has("on") && !table.has("where")) {
    table.refuse("it does not say where to cut", draft.problem.is_solid()
                                                     ? "Select faces with on or where"
                                                     : "Give from and to, or select facets with on or where");
  }
  return select_interior_facets(draft, table, {draft.dimension() - 1}).facets;
}

/// The friction of a closed flaw, or nothing for a slit.
std::optional<double> read_closing(const Entry& table) {
  if (table.get_or("contact", false).flag()) return table.get_or("friction", 0.0).number(kNotNegative);
  if (const auto friction = table.find("friction"); friction && friction->number(kNotNegative) > 0)
    friction->refuse("the faces of this notch pass each other, so they cannot rub",
                     "Add contact = true, or remove this key");
  return std::nullopt;
}

void read_width(Draft& draft, const Entry& table, const std::vector<FacetId>& facets) {
  const auto entry = table.find("width");
  const double width = entry ? entry->number(kNotNegative) : 0;
  if (!entry || width == 0) return;
  if (table.find("contact")->flag())
    entry->refuse("a notch with contact = true is closed, so it has no width", "Remove one of the two");
  for (const FacetId facet : facets) draft.model.wide_slits.push_back({facet, width});
}

}  // namespace

void read_notches(Draft& draft) {
  Problem& problem = draft.problem;
  problem.facet_to_law.assign(problem.facets.list.size(), kUnbreakable);
  // Cut only at the end, so that notches may overlap each other and the mesh's seams.
  std::vector<FacetId> cut;
  if (!problem.is_solid()) cut = facets_on_edges(problem.mesh, problem.facets, problem.mesh.seams);
  std::vector<FacetId> late;
  std::map<FacetId, std::optional<double>> friction;  // of each closed one; the later notch wins
  for (const FacetId seam : cut) {
    if (problem.contact.is_general) friction[seam] = 0.0;
  }
  ElementSearch search(problem.mesh);
  for (const Entry& table : draft.root.tables("notch")) {
    const Entry when = table.get_or("cut", std::string("start"));
    const bool is_late = when.choice({"start", "after_static"}) == "after_static";
    if (is_late && !(draft.model.stages.statics && draft.model.stages.time))
      when.refuse("the notch is cut between [static] and [time], and the case lacks one", "Add it, or remove this key");
    const auto facets = notch_facets(draft, table, search);
    const std::optional<double> own_friction = read_closing(table);
    for (const FacetId facet : facets) friction[facet] = own_friction;
    read_width(draft, table, facets);
    std::ranges::copy(facets, std::back_inserter(is_late ? late : cut));
    if (const auto name = table.find("name")) {
      if (name->text().empty() || draft.groups->has_name(name->text())) {
        name->refuse(fmt::format("{} is empty, or already names a group", name->shown()), "Choose another name");
      }
      draft.groups->add_facet_group(name->text(), facets);
    }
    table.refuse_unread("a notch given by from and to");
  }
  std::ranges::sort(cut);
  std::erase_if(late, [&](FacetId facet) { return std::ranges::binary_search(cut, facet); });
  cut.insert(cut.end(), late.begin(), late.end());
  draft.model.static_conditions.late_notches = std::move(late);
  for (const FacetId facet : cut) {
    if (facet == kNone || !problem.facets.list[facet].interior()) continue;
    problem.facet_to_law[facet] = kNotch;
    draft.pin(facet);
  }
  for (const auto& [facet, value] : friction) {
    if (value && facet != kNone && problem.facet_to_law[facet] == kNotch)
      problem.contact.closed_notches.push_back({facet, *value});
  }
  draft.nodes = label_nodes(problem, notched_facets(problem));
}

}  // namespace cleave
