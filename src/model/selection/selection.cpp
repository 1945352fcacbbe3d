#include "src/model/selection/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "src/model/selection/missed_lines.hpp"
#include "topology/core/buckets.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

std::vector<std::int32_t> all_ids(std::int32_t count) {
  std::vector<std::int32_t> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

/// Those of groups of facets, and those with both sides in one group of elements.
std::vector<FacetId> facets_in(Draft& draft, const std::vector<const Group*>& groups) {
  const Problem& problem = draft.problem;
  std::vector<FacetId> chosen;
  std::vector<bool> is_member(problem.element_count());
  for (const Group* group : groups) {
    if (group->dimension < problem.dimension()) {
      const auto& own = draft.groups->facets_of(*group);
      chosen.insert(chosen.end(), own.begin(), own.end());
      continue;
    }
    for (const ElementId element : group->elements) is_member[element] = true;
    for (const ElementId element : group->elements) {
      for (const FacetId facet : facets_of(problem, element)) {
        const auto [lower, upper] = problem.facets.list[facet].element;
        if (lower == element && upper != kNone && is_member[upper]) chosen.push_back(facet);
      }
    }
    for (const ElementId element : group->elements) is_member[element] = false;
  }
  make_distinct(chosen);
  return chosen;
}

using Memberships = Buckets<const Group*>;

Memberships memberships(Draft& draft, const Entry& patterns) {
  const auto groups = draft.groups->match(patterns, {draft.dimension()});
  return sort_into_buckets<const Group*>(draft.problem.element_count(), [&](auto put) {
    for (const Group* group : groups) {
      for (const ElementId element : group->elements) put(element, group);
    }
  });
}

/// Whether `a` is in a group of the first kind and `b` in one of the second, and one of those two groups ends
/// between them. The last matters where groups overlap, as "body" and "inclusion" may.
bool lies_between(const Memberships& first, const Memberships& second, ElementId a, ElementId b) {
  const auto ends = [](const Memberships& kind, ElementId inside, ElementId outside) {
    return std::ranges::any_of(kind[inside],
                               [&](const Group* group) { return std::ranges::count(kind[outside], group) == 0; });
  };
  return first.size(a) > 0 && second.size(b) > 0 && (ends(first, a, b) || ends(second, b, a));
}

void keep_between(Draft& draft, const Entry& between, std::vector<FacetId>& facets) {
  const auto sides = between.pair(R"(["grain*", "grain*"])");
  const Memberships first = memberships(draft, sides[0]);
  const Memberships second = memberships(draft, sides[1]);
  std::erase_if(facets, [&](FacetId facet) {
    const auto [a, b] = draft.problem.facets.list[facet].element;
    return !lies_between(first, second, a, b) && !lies_between(first, second, b, a);
  });
}

}  // namespace

void refuse_empty_selection(const Draft& draft, const Entry& table, std::string_view items, std::string_view why) {
  const auto [low, high] = box_of(draft.problem);
  const std::string depth = draft.problem.is_solid() ? fmt::format(" and z = {:g} to {:g}", low.z, high.z) : "";
  Entry culprit = table;
  for (const char* key : {"on", "between", "where"}) culprit = table.find(key).value_or(culprit);
  culprit.refuse(fmt::format("the selection is empty: it matches no {}", items),
                 fmt::format("{}The mesh spans x = {:g} to {:g} and y = {:g} to {:g}{}. {}", why, low.x, high.x, low.y,
                             high.y, depth, draft.groups->inventory()));
}

std::vector<ElementId> select_elements(Draft& draft, const Entry& table) {
  const Problem& problem = draft.problem;
  std::vector<ElementId> elements;
  if (const auto on = table.find("on")) {
    for (const Group* group : draft.groups->match(*on, {draft.dimension()})) {
      elements.insert(elements.end(), group->elements.begin(), group->elements.end());
    }
    make_distinct(elements);
  } else {
    elements = all_ids(problem.element_count());
  }
  if (const auto where = table.find("where")) {
    const Expression test(*where, Variables::kPosition);
    std::erase_if(elements, [&](ElementId element) { return test.at(sample_at(centroid_of(problem, element))) == 0; });
  }
  if (elements.empty()) refuse_empty_selection(draft, table, "element");
  return elements;
}

FacetSelection select_interior_facets(Draft& draft, const Entry& table, const Dimensions& dimensions) {
  const Problem& problem = draft.problem;
  FacetSelection selection;
  if (const auto on = table.find("on")) {
    const auto groups = draft.groups->match(*on, dimensions);
    selection = {facets_in(draft, groups), std::ranges::all_of(groups, [&](const Group* group) {
                   return group->dimension < problem.dimension();
                 })};
  } else {
    selection.facets = all_ids(problem.facets.count());
  }
  std::erase_if(selection.facets, [&](FacetId facet) {
    return !problem.facets.list[facet].interior() || problem.facet_to_law[facet] == kNotch;
  });
  if (const auto between = table.find("between")) {
    keep_between(draft, *between, selection.facets);
    selection.is_interface = true;
  }
  if (const auto where = table.find("where")) {
    const Expression test(*where, draft.facet_variables());
    std::erase_if(selection.facets,
                  [&](FacetId facet) { return test.at(sample_of(facet_shape(problem, facet))) == 0; });
    warn_of_scattered_facets(draft, *where, selection.facets);
  }
  if (selection.facets.empty()) {
    refuse_empty_selection(draft, table, "interior facet",
                           "Facets on the boundary or in a notch do not count. " + how_to_embed(draft));
  }
  return selection;
}

}  // namespace cleave
