#pragma once

#include "kernels/dynamics/step/insertion.hpp"
#include "kernels/dynamics/step/lone_sites.hpp"
#include "kernels/dynamics/step/measures.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/halo/halo.hpp"

// The method as published (Alhadeff Monteiro, Many-core Fragmentation Simulation, 2011), kept plain enough to read as
// the specification: a launch for each color, a thread for each element. No two elements of a color share a node.
namespace cleave::dynamics {
namespace colored {

template <class F, class X>
struct AddForces {
  StepView<X> s;

  CLEAVE_HD void operator()(ElementId element) const {
    const auto force = internal_force<F>(s, element).force;
    const auto sum = gather_nodes<F>(s, s.nodes.force, element);
    CLEAVE_UNROLL
    for (int k = 0; k < F::kNodes; ++k)
      s.nodes.force[s.mesh.element_to_nodes[F::kNodes * element + k]] = sum[k] + force[k];
  }
};

/// An item for each site. A cohesive force acts within one, so these need no colors.
template <bool kMeasure, class X, class Point>
struct AddCohesiveForces {
  StepView<X> s;

  CLEAVE_HD SiteTerms<> operator()(SiteId site) const {
    return s.sites.kind[site] == kSplitSite ? advance_site<kMeasure, Point>(s, free_site(s, site)) : SiteTerms<>{};
  }
};

template <class F, class X>
struct StoreStresses {
  StepView<X> s;
  View<std::array<Vec2, 3>, X> element_to_side_forces;

  CLEAVE_HD void operator()(ElementId element) const {
    if (is_check_step(s.clock)) element_to_side_forces[element] = side_forces<F>(s, element);
  }
};

template <class X>
struct CheckFacets {
  StepView<X> s;
  View<const std::array<Vec2, 3>, X> element_to_side_forces;

  CLEAVE_HD void operator()(ElementId element) const {
    if (!is_check_step(s.clock)) return;
    for (int side = 0; side < 3; ++side) {
      const FacetId id = s.mesh.element_to_facets[3 * element + side];
      const Facet facet = s.mesh.facets[id];
      if (facet.element[0] != element || !may_crack(s, id)) continue;
      insert_if_overloaded(s, id, element_to_side_forces[element][side],
                           element_to_side_forces[facet.element[1]][facet.side[1]]);
    }
  }
};

template <class X>
struct DuplicateNodes {
  StepView<X> s;

  CLEAVE_HD void operator()(ElementId element) const {
    if (*s.sites.stale.count == 0) return;
    for (int k = 0; k < nodes_per_element(s.mesh.order); ++k) {
      if (!s.mesh.is_stale(s.mesh.site_of(element, k))) continue;
      regroup_element_node(s.mesh, element, k, InheritMotion<X>{s.nodes});
    }
  }
};

template <class X>
struct SumMasses {
  StepView<X> s;

  CLEAVE_HD void operator()(ElementId element) const {
    if (*s.sites.stale.count == 0) return;
    for (int k = 0; k < nodes_per_element(s.mesh.order); ++k) {
      const SiteId site = s.mesh.site_of(element, k);
      if (!s.mesh.is_stale(site) || !leads_site(s.mesh, element, site)) continue;
      settle_site(s, Star::of(s.mesh, site));
      s.mesh.make_fresh(site);
    }
  }
};

template <class Work>
struct FromElement {
  ElementId first;
  Work work;
  CLEAVE_HD void operator()(ElementId k) const { work(first + k); }
};

}  // namespace colored

/// Moves the driven and the split sites. A GPU has its own, since a thread would keep a corner's links in slow memory.
template <bool kMeasure, class X>
requires(X::kOnHost) void launch_all_listed_sites(X& exec, const StepView<X>& s, std::int32_t /*loose*/) {
  visit_point_kind(s, [&]<class Point>(std::type_identity<Point> /*kind*/) {
    launch_with_terms<kMeasure>(exec, "driven_sites", s.drives.site_count, AdvanceListedSites<kMeasure, X, Point>{s},
                                s.ledger + kKineticSum);
    launch_with_terms<kMeasure>(exec, "cohesive_forces", s.mesh.own.sites,
                                colored::AddCohesiveForces<kMeasure, X, Point>{s}, s.ledger + kKineticSum);
  });
}

template <class X>
class ColoredSchedule {
 public:
  static constexpr ElementOrder kElementOrder = ElementOrder::kByColor;

  ColoredSchedule(X& exec, const Problem& problem, Layout& layout, ElementTables& /*elements*/)
      : exec_(exec),
        color_to_first_element_(layout.color_to_first_element),
        first_loose_site_(layout.first_loose_site),
        force_(Array<Vec2, X>::zeros(exec, layout.incidences.size())),
        side_forces_(exec, problem.laws.empty() ? 0 : problem.mesh.triangles.size()) {}

  void adapt(StepView<X>& s) const {
    s.nodes.force = force_.view();
    s.nodes.accumulates_force = true;
  }

  template <class F, bool kMeasure>
  void sum_forces(const StepView<X>& s, const BulkView<X>& bulk, halo::Halo<X>* halo) {
    if (halo != nullptr) halo->receive();
    update_stresses<F, kMeasure>(exec_, s, bulk);
    exec_.for_each("begin_step", 1, BeginStep<X>{s});
    for_each_color("internal_forces", colored::AddForces<F, X>{s});
  }

  template <class F, bool kMeasure>
  void move_nodes_and_check_facets(const StepView<X>& s) {
    launch_with_terms<kMeasure>(exec_, "move_nodes", s.mesh.own.sites, AdvancePlainSites<kMeasure, X>{s},
                                s.ledger + kKineticSum);
    launch_all_listed_sites<kMeasure>(exec_, s, s.mesh.own.sites - first_loose_site_);
    if (s.cohesive.laws.empty()) return;
    for_each_color("stresses", colored::StoreStresses<F, X>{s, side_forces_.view()});
    for_each_color("check_facets", colored::CheckFacets<X>{s, side_forces_.read()});
  }

  void split_nodes(const StepView<X>& s) {
    for_each_color("duplicate_nodes", colored::DuplicateNodes<X>{s});
    for_each_color("masses", colored::SumMasses<X>{s});
  }

 private:
  template <class Work>
  void for_each_color(const char* name, const Work& work) {
    for (std::size_t color = 0; color + 1 < color_to_first_element_.size(); ++color) {
      const ElementId first = color_to_first_element_[color];
      exec_.for_each(name, color_to_first_element_[color + 1] - first, colored::FromElement<Work>{first, work});
    }
  }

  X& exec_;
  std::vector<ElementId> color_to_first_element_;
  SiteId first_loose_site_;
  Array<Vec2, X> force_;
  Array<std::array<Vec2, 3>, X> side_forces_;
};

}  // namespace cleave::dynamics
