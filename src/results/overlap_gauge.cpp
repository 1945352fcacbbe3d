#include "src/results/overlap_gauge.hpp"

#include <map>

#include "kernels/dynamics/engine/ownership.hpp"
#include "kernels/elements/cohesive_facet.hpp"
#include "topology/core/distinct.hpp"
#include "topology/near_boxes.hpp"
#include "topology/solid/tet_overlap.hpp"

namespace cleave {
namespace {

std::vector<WideSlit> own_wide_slits(const Model& model, const Problem& problem) {
  if (problem.part == nullptr || model.wide_slits.empty()) return model.wide_slits;
  std::map<FacetId, FacetId> notches;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (problem.facet_to_law[id] == kNotch && owns_facet(problem, id)) notches[whole_facet(problem, id)] = id;
  }
  std::vector<WideSlit> own;
  for (const auto [facet, width] : model.wide_slits) {
    if (notches.contains(facet)) own.push_back({notches[facet], width});
  }
  return own;
}

}  // namespace

/// Some of a rank's elements, with the chosen ones of other ranks that may lie on them, in the order of the whole.
/// Without ranks it is the mesh.
class OverlapGauge::Neighborhood {
 public:
  Neighborhood(const OverlapGauge& gauge, const std::vector<bool>& kept, const std::vector<bool>& chosen)
      : gauge_(gauge), is_chosen_(chosen), is_own_(chosen) {
    const Problem& problem = gauge.problem_;
    if (problem.part == nullptr) return;
    const std::vector<NumberedBox> own = boxes_of(kept);
    guests_ = find_near_boxes(peers_of(problem), own, boxes_of(chosen)).values([&](ElementId element) {
      Guest guest{whole_element(problem, element), gauge.unit_of_depth(element), {}};
      for (int k = 0; k < nodes_per_element(problem); ++k) guest.nodes[k] = gauge.place(element, k);
      return guest;
    });
    for (const NumberedBox& box : own) members_.push_back(box.number);
    for (std::int32_t k = 0; k < std::ssize(guests_); ++k) members_.push_back(~k);
    std::ranges::sort(members_, {},
                      [&](std::int32_t id) { return id < 0 ? guests_[~id].whole : whole_element(problem, id); });
    is_chosen_.clear();
    is_own_.clear();
    for (const std::int32_t id : members_) {
      is_chosen_.push_back(id < 0 || chosen[id]);
      is_own_.push_back(id >= 0);
    }
  }

  [[nodiscard]] Overlapping measure() const {
    const DepthScale scale = [&](ElementId a, ElementId b, double move) { return move / larger(unit(a), unit(b)); };
    return gauge_.frame_.solid ? solids::find_overlap(cells<Vec3>(), is_chosen_, is_own_, scale)
                               : find_overlap(cells<Vec2>(), is_chosen_, is_own_, scale);
  }

  [[nodiscard]] std::vector<bool> elements_near_chosen() const {
    const std::vector<bool> near = gauge_.frame_.solid ? solids::with_those_near(cells<Vec3>(), is_chosen_)
                                                       : cleave::with_those_near(cells<Vec2>(), is_chosen_);
    std::vector<bool> flags(gauge_.problem_.element_count());
    for (std::int32_t k = 0; k < std::ssize(near); ++k) {
      if (member(k) >= 0) flags[member(k)] = near[k];
    }
    return flags;
  }

 private:
  struct Guest {
    ElementId whole;
    double unit_of_depth;
    std::array<Vec3, solids::element_nodes(2)> nodes;
  };

  [[nodiscard]] std::vector<NumberedBox> boxes_of(const std::vector<bool>& flags) const {
    std::vector<NumberedBox> boxes;
    for (ElementId element = 0; element < std::ssize(flags); ++element) {
      if (!flags[element] || !owns_element(gauge_.problem_, element)) continue;
      SpaceBox& box = boxes.emplace_back(NumberedBox{{}, element}).box;
      for (int k = 0; k < gauge_.frame_.nodes_per_element; ++k) box.add(gauge_.place(element, k));
    }
    return boxes;
  }

  [[nodiscard]] std::int32_t member(std::int32_t k) const { return members_.empty() ? k : members_[k]; }
  [[nodiscard]] double unit(std::int32_t k) const {
    return member(k) < 0 ? guests_[~member(k)].unit_of_depth : gauge_.unit_of_depth(member(k));
  }
  template <class Vector>
  [[nodiscard]] PlacedCells<Vector> cells() const {
    return {gauge_.problem_.order, [this](std::int32_t k, int node) {
              return as_vector<Vector>(member(k) < 0 ? guests_[~member(k)].nodes[node] : gauge_.place(member(k), node));
            }};
  }

  const OverlapGauge& gauge_;
  std::vector<Guest> guests_;
  std::vector<std::int32_t> members_;  // an element, or the complement of a guest's place
  std::vector<bool> is_chosen_, is_own_;
};

OverlapGauge::OverlapGauge(const Model& model, const Problem& problem, const Frame& frame)
    : problem_(problem), frame_(frame), wide_slits_(own_wide_slits(model, problem)) {
  for (const WideSlit& slit : wide_slits_) {
    const Facet& facet = problem.facets.list[slit.facet];
    for (int point = 0; point < problem.dimension(); ++point) {
      const SiteId corner = site_of(problem, {facet.element[0], side_node(problem, facet.side[0], point)});
      corners_on_slits_.push_back(whole_site(problem, corner));
    }
  }
  corners_on_slits_ = frame.peers().to_all(std::move(corners_on_slits_));
  make_distinct(corners_on_slits_);
}

std::vector<bool> OverlapGauge::with_free_sides() const {
  const std::vector<NodeId>& nodes = frame_.whole_connectivity();
  const auto is_free_side = [&](FacetId id) {
    const Facet& facet = problem_.facets.list[id];
    const auto node = [&](int face, int point) {
      const int k = frame_.solid ? solids::facet_node(facet, face, point) : facet_node(facet.side[face], face, point);
      return nodes[place_of(problem_, {facet.element[face], k})];
    };
    bool joined = facet.interior();
    for (int point = 0; joined && point < points_per_facet(problem_); ++point)
      joined = node(0, point) == node(1, point);
    return !joined && owns_facet(problem_, id);
  };
  std::vector<bool> is_free(problem_.element_count());
  for_each_prepared(problem_.facets.count(), is_free_side, [&](FacetId id, bool free) {
    if (!free) return;
    const Facet& facet = problem_.facets.list[id];
    is_free[facet.element[0]] = true;
    if (facet.interior()) is_free[facet.element[1]] = true;
  });
  flag_at_owners(problem_, is_free);
  return is_free;
}

std::vector<bool> OverlapGauge::bordering_slits() const {
  std::vector<bool> borders(problem_.element_count());
  for (FacetId id = 0; id < problem_.facets.count(); ++id) {
    if (problem_.facet_to_law[id] != kNotch || problem_.contact.closes(id)) continue;
    for (const ElementId element : problem_.facets.list[id].element) borders[element] = true;
  }
  flag_at_owners(problem_, borders);
  return borders;
}

std::vector<bool> OverlapGauge::with_those_near(const std::vector<bool>& chosen) const {
  return Neighborhood(*this, std::vector(chosen.size(), true), chosen).elements_near_chosen();
}

std::int64_t OverlapGauge::count(const std::vector<bool>& chosen) const {
  std::int64_t own = 0;
  for (ElementId element = 0; element < std::ssize(chosen); ++element)
    own += chosen[element] && owns_element(problem_, element) ? 1 : 0;
  return frame_.peers().total(own);
}

Overlapping OverlapGauge::among(const std::vector<bool>& chosen) const {
  return frame_.peers().total(Neighborhood(*this, chosen, chosen).measure());
}

Overlapping OverlapGauge::in_wide_slits() const {
  Overlapping deepest;
  for (const WideSlit& slit : wide_slits_) {
    const Facet& facet = problem_.facets.list[slit.facet];
    const auto at = [&](int face, int point) {
      return xy_of(place(facet.element[face], facet_node(facet.side[face], face, point)));
    };
    const FacetFrame axes = facet_pose(at(0, 1) - at(0, 0)).frame;
    const auto closure = [&](int point) { return axes.resolve(at(0, point) - at(1, point)).normal; };
    const double depth = (larger(closure(0), closure(1)) - slit.width) / norm(facet_vector(problem_.mesh, facet));
    if (depth > 0) deepest = deepest + Overlapping{depth, in_space(at(0, 0))};
  }
  return frame_.peers().total(deepest);
}

double OverlapGauge::share_of(const Overlapping& overlap) const {
  const double size = total_of(overlap.size);
  if (!(size > 0)) return 0;
  double whole = 0;
  frame_.own_elements().for_each_in_order([&](ElementId element) { return size_of(problem_, element); },
                                          [&](ElementId /*element*/, double own) { whole += own; });
  return smaller(size / frame_.peers().of_first(whole), 1);
}

Vec3 OverlapGauge::place(ElementId element, int node) const {
  const NodeId id = frame_.element_to_nodes[std::size_t{1} * frame_.nodes_per_element * element + node];
  return frame_.solid ? frame_.solid->points[id] + frame_.solid->displacement[id]
                      : in_space(frame_.points[id] + frame_.displacement[id]);
}

double OverlapGauge::unit_of_depth(ElementId element) const {
  for (int k = 0; k < corners_per_element(problem_) && !corners_on_slits_.empty(); ++k) {
    if (std::ranges::binary_search(corners_on_slits_, whole_site(problem_, site_of(problem_, {element, k}))))
      return HUGE_VAL;
  }
  return frame_.solid ? solids::mean_edge(problem_.solid, element) : mean_edge(problem_.mesh, element);
}

}  // namespace cleave
