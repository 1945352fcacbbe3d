#pragma once

#include "kernels/dynamics/engine/drives.hpp"
#include "kernels/dynamics/engine/rows.hpp"

namespace cleave::dynamics {

/// The lengths of the device's lists, and its clock.
struct Counters {
  Step step[2];  // these five alternate from one step to the next
  std::int32_t flagged[2];
  std::int32_t stale[2];
  std::int32_t newest[2];
  std::int32_t row[2];
  std::int32_t pairs, rings, driven_splits, inserted, broken, selected;
  Convergence convergence;
};

/// Every array that a step works on. The worst case is reserved at the start: six nodes to a T6 and a cohesive
/// element on every facet, so the time loop never allocates or waits for the host.
template <class X>
class Body {
 public:
  /// Takes the layout's tables. The body is at rest and in one piece until a State is loaded.
  Body(X& exec, const Problem& problem, Layout& layout, ElementTables& elements, const State& start)
      : Body(exec, problem, layout, elements, tabulate_facets(problem, layout), tabulate_sites(problem, layout),
             start) {}

  /// `parity` picks which of the alternating arrays and counters hold step n.
  [[nodiscard]] StepView<X> view(int parity, bool first = false, bool measuring = false) const {
    Counters* const count = counters.data();
    return {
        .clock = Clock::of(problem_, &count->step[parity], first, measuring),
        .mesh = mesh.view(),
        .elements = {shapes_.read(), element_mass_.read(), element_to_material_.read(), materials_.read(),
                     crack_threshold_.view(), problem_.thickness, problem_.kinematics == Kinematics::kFinite,
                     problem_.plane == Plane::kStress, shapes_.size()},
        .nodes = {displacement[parity].read(), displacement[1 - parity].view(), velocity.view(), inverse_mass.view(),
                  displacement[1 - parity].view(), false, obstacle_force_.view()},
        .sites = {kind_.view(),
                  position_.read(),
                  work_.view(),
                  rare_work_.view(),
                  has_rare_work_by_site(problem_),
                  damping_work_.view(),
                  {pairs_.view(), &count->pairs},
                  {rings_.view(), &count->rings},
                  {driven_splits_.view(), &count->driven_splits},
                  &count->convergence,
                  effort_.view(),
                  fan_ends_.view(),
                  {stale_.view(), &count->stale[parity]},
                  wide_.read(),
                  wide_.size(),
                  damped_links_.view(),
                  conserving_links_.view()},
        .cohesive = {laws_.read(),
                     facet_to_law_.read(),
                     strength_.read(),
                     shear_strength_.read(),
                     fracture_energy_.read(),
                     has_energy_by_facet_,
                     has_friction_in_cracks(problem_),
                     std::ranges::all_of(problem_.laws, [](const CohesiveLaw& law) { return law.kind == kLinearKind; }),
                     status_.view(),
                     history_.view(),
                     traction_.view(),
                     couple_.view(),
                     balance_.view(),
                     slip_energy_.view(),
                     half_steps_.view(),
                     history_width_,
                     points_per_facet(problem_.order),
                     facet_to_law_.size(),
                     {inserted_.view(), &count->inserted},
                     &count->newest[parity],
                     {broken_.view(), &count->broken}},
        .drives = drives.view(rows.boundary_sums()),
        .flagged = {flagged.view(), &count->flagged[parity]},
        .next_counters = {&count->step[1 - parity], &count->flagged[1 - parity], &count->stale[1 - parity],
                          &count->newest[1 - parity], &count->row[1 - parity]},
        .ledger = rows.sum(kStrainSum),
        .row = &count->row[parity]};
  }

  /// Counters::inserted of these are in use.
  [[nodiscard]] const Array<FacetId, X>& inserted() const { return inserted_; }

  Rows<X> rows;
  Drives<X> drives;
  CutMesh<X> mesh;
  Array<Counters, X> counters;
  std::array<Array<Vec2, X>, 2> displacement;
  Array<Vec2, X> velocity;
  Array<double, X> inverse_mass;
  Array<ElementId, X> flagged;  // free for other uses between steps

 private:
  Body(X& exec, const Problem& problem, Layout& layout, ElementTables& elements, FacetTables facets, SiteTables sites,
       const State& start)
      : rows(exec, problem, layout.numbering.input_to_element),
        drives(exec, problem, sites, start),
        mesh(exec, layout, cut_notches(facets)),
        counters(exec,
                 std::vector<Counters>{{.step = {start.step, start.step}, .convergence = start.site_convergence}}),
        displacement{Array<Vec2, X>(exec, mesh.incidences.size()), Array<Vec2, X>(exec, mesh.incidences.size())},
        velocity(exec, mesh.incidences.size()),
        inverse_mass(Array<double, X>::zeros(exec, mesh.incidences.size())),
        flagged(exec, std::max(problem.mesh.element_count(), kLeastStagedIds)),
        problem_(problem),
        history_width_(facets.history_width),
        has_energy_by_facet_(facets.has_energy_by_facet),
        shapes_(exec, std::move(elements.shapes)),
        element_mass_(exec, std::move(elements.mass)),
        element_to_material_(exec, std::move(elements.to_material)),
        materials_(exec, std::move(elements.materials)),
        crack_threshold_(exec, std::move(elements.crack_threshold)),
        kind_(exec, std::move(sites.kind)),
        position_(exec, std::move(sites.position)),
        work_(Array<Vec2, X>::reserved_zeros(exec, mesh.site_count)),
        rare_work_(Array<Vec2, X>::reserved_zeros(
            exec, has_rare_work_by_site(problem) ? mesh.site_count : drives.site_count())),
        damping_work_(Array<double, X>::zeros(exec, problem.damping > 0 ? mesh.site_count : 0)),
        pairs_(exec, sites.pairs),
        rings_(exec, mesh.site_count - sites.pairs),
        driven_splits_(exec, drives.site_count()),
        effort_(Array<std::uint8_t, X>::reserved_zeros(exec, mesh.site_count)),
        fan_ends_(exec, X::kOnHost ? 0 : mesh.site_count),
        stale_(exec, problem.mesh.points.size()),
        wide_(exec, std::move(sites.wide)),
        damped_links_(exec, conserves(problem) ? 0 : sites.wide_places),
        conserving_links_(exec, conserves(problem) ? sites.wide_places : 0),
        laws_(exec, problem.laws),
        facet_to_law_(exec, std::move(facets.to_law)),
        strength_(exec, std::move(facets.strength)),
        shear_strength_(exec, std::move(facets.shear_strength)),
        fracture_energy_(exec, std::move(facets.fracture_energy)),
        status_(Array<CohesiveStatus, X>::reserved_zeros(exec, strength_.size())),
        traction_(
            Array<float, X>::reserved_zeros(exec, std::size_t(strength_.size()) * points_per_facet(problem.order))),
        history_(Array<double, X>::reserved_zeros(exec, std::size_t(traction_.size()) * history_width_)),
        obstacle_force_(Array<Vec2, X>::reserved_zeros(
            exec, problem.contact.is_on() && !problem.obstacles.empty() ? velocity.size() : 0)),
        couple_(Array<double, X>::reserved_zeros(exec, facets.has_couples ? traction_.size() : 0)),
        balance_(Array<Vec2, X>::reserved_zeros(exec, facets.has_couples ? strength_.size() : 0)),
        slip_energy_(Array<std::int32_t, X>::reserved_zeros(exec, strength_.size())),
        half_steps_(Array<HalfStep, X>::reserved_zeros(exec, conserves(problem) ? traction_.size() : 0)),
        inserted_(exec, strength_.size()),
        broken_(exec, strength_.size()) {}

  static std::vector<Step> cut_notches(const FacetTables& facets) {
    std::vector<Step> cut_at(facets.to_law.size());
    std::ranges::transform(facets.to_law, cut_at.begin(), [](int law) { return law == kNotch ? 0 : kIntact; });
    return cut_at;
  }

  const Problem& problem_;
  int history_width_;
  bool has_energy_by_facet_;

  Array<Shape<double>, X> shapes_;
  Array<double, X> element_mass_;
  Array<std::int32_t, X> element_to_material_;
  Array<Lame<double>, X> materials_;
  Array<float, X> crack_threshold_;

  Array<std::uint8_t, X> kind_;
  Array<Vec2, X> position_;
  Array<Vec2, X> work_;
  Array<Vec2, X> rare_work_;
  Array<double, X> damping_work_;
  Array<SiteId, X> pairs_;
  Array<SiteId, X> rings_;
  Array<std::int32_t, X> driven_splits_;
  Array<std::uint8_t, X> effort_;
  Array<FanEnds, X> fan_ends_;
  Array<SiteId, X> stale_;
  Array<WideSite, X> wide_;
  Array<StoredLink<CohesivePoint<double>>, X> damped_links_;
  Array<StoredLink<ConservingPoint>, X> conserving_links_;

  Array<CohesiveLaw, X> laws_;
  Array<std::int16_t, X> facet_to_law_;
  Array<double, X> strength_;
  Array<double, X> shear_strength_;
  Array<double, X> fracture_energy_;
  Array<CohesiveStatus, X> status_;
  Array<float, X> traction_;
  Array<double, X> history_;
  Array<Vec2, X> obstacle_force_;
  Array<double, X> couple_;
  Array<Vec2, X> balance_;
  Array<std::int32_t, X> slip_energy_;
  Array<HalfStep, X> half_steps_;
  Array<FacetId, X> inserted_;
  Array<FacetId, X> broken_;
};

}  // namespace cleave::dynamics
