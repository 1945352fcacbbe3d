#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "src/model/plane/embedded_lines.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

/// How far a node may lie off a typed line, in lengths of its facet: enough for coordinates rounded to a few digits.
constexpr double kSlack = 0.01;

/// The part of the line that a facet covers, as distances from its start.
struct Span {
  double begin, end;
  FacetId facet;
};

std::vector<Span> spans_on_line(const Problem& problem, const std::vector<ElementId>& near, Vec2 from, Vec2 direction,
                                double length, double least_slack) {
  std::vector<Span> spans;
  const auto try_facet = [&](FacetId facet) {
    const auto [start, end] = facet_corners(problem.mesh, problem.facets.list[facet]);
    const Vec2 a = problem.mesh.points[start] - from;
    const Vec2 b = problem.mesh.points[end] - from;
    const double low = smaller(dot(a, direction), dot(b, direction));
    const double high = larger(dot(a, direction), dot(b, direction));
    const double slack = larger(kSlack * (high - low), least_slack);
    const bool is_on_line = std::abs(cross(direction, a)) <= slack && std::abs(cross(direction, b)) <= slack;
    if (is_on_line && low >= -slack && high <= length + slack) spans.push_back({low, high, facet});
  };
  for (const ElementId element : near) {
    for (const FacetId facet : problem.facets.element_to_facets[element]) {
      if (problem.facets.list[facet].element[0] == element) try_facet(facet);
    }
  }
  std::ranges::stable_sort(spans, {}, &Span::begin);
  return spans;
}

[[noreturn]] void refuse_gap(const Draft& draft, const Entry& table, Vec2 gap, Vec2 from, Vec2 to) {
  const auto nearest = [&](Vec2 target) {
    return std::ranges::min(draft.problem.mesh.points, {}, [&](Vec2 point) { return norm(point - target); });
  };
  table.refuse(fmt::format("the mesh's facets do not cover the line from ({:g}, {:g}) to ({:g}, {:g}): there is a gap "
                           "after ({:g}, {:g})",
                           from.x, from.y, to.x, to.y, gap.x, gap.y),
               fmt::format("A notch must run along element edges and end at nodes; those nearest to its ends are "
                           "({:g}, {:g}) and ({:g}, {:g}). Move it, or change the mesh",
                           nearest(from).x, nearest(from).y, nearest(to).x, nearest(to).y));
}

std::vector<FacetId> facets_on_line(const Draft& draft, const Entry& table, ElementSearch& search) {
  const Vec2 from = table.require("from", "[0, 0.002]").vector();
  const Vec2 to = table.require("to", "[0.002, 0.002]").vector();
  const double length = norm(to - from);
  if (length == 0) table.find("to")->refuse("the notch has no length", "Give two different points");
  const Vec2 direction = (1 / length) * (to - from);

  // A chain of facets, each starting where the last ended. The mesh's own edge may be part of it.
  std::vector<FacetId> facets;
  double covered = 0;
  double slack = 0;
  const double least_slack = embedding_slack(draft);
  for (const Span& span : spans_on_line(draft.problem, search.along(from, to), from, direction, length, least_slack)) {
    slack = larger(kSlack * (span.end - span.begin), least_slack);
    if (span.begin > covered + slack) break;
    covered = larger(covered, span.end);
    if (draft.problem.facets.list[span.facet].interior()) facets.push_back(span.facet);
  }
  if (covered < length - slack) refuse_gap(draft, table, from + covered * direction, from, to);
  if (facets.empty())
    table.refuse("the line lies on the mesh's boundary, where there is nothing to cut", "Remove the notch");
  std::ranges::sort(facets);
  return facets;
}

std::vector<FacetId> notch_facets(Draft& draft, const Entry& table, ElementSearch& search) {
  if (table.has("from") || table.has("to")) return facets_on_line(draft, table, search);
  if (!table.has("on") && !table.has("where")) {
    table.refuse("it does not say where to cut", "Give from and to, or select facets with on or where");
  }
  return select_interior_facets(draft, table, {1}).facets;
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
  std::vector<FacetId> cut = facets_on_edges(problem.mesh, problem.facets, problem.mesh.seams);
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
      draft.groups->add_line_group(name->text(), facets);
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
    draft.pinned.push_back(facet_corners(problem.mesh, problem.facets.list[facet]));
  }
  for (const auto& [facet, value] : friction) {
    if (value && facet != kNone && problem.facet_to_law[facet] == kNotch)
      problem.contact.closed_notches.push_back({facet, *value});
  }
  draft.nodes = label_nodes(problem.facets, problem.order, notched_facets(problem));
}

}  // namespace cleave
