#include "src/model/plane/notch_lines.hpp"

#include <fmt/core.h>

#include "src/model/plane/embedded_lines.hpp"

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

}  // namespace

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

}  // namespace cleave
