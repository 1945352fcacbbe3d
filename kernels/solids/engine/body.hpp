#pragma once

#include "kernels/dynamics/engine/amplitudes.hpp"
#include "kernels/dynamics/engine/heat_fields.hpp"
#include "kernels/dynamics/engine/rows.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "kernels/solids/engine/tables.hpp"
#include "kernels/solids/step/views.hpp"

namespace cleave::solids {

/// A solid's arrays on a device, with room for a crack on every facet. engine/footprint.cpp counts them.
template <class X>
struct Body {
  /// It takes what it needs of the layout, and leaves its numbering and colors. Nothing is cut yet but the notches, and
  /// nothing moves.
  Body(X& exec, const Problem& problem, Layout& layout, const dynamics::State& start, bool is_colored)
      : rows(exec, problem, layout.numbering.input_to_element),
        amplitudes(exec, problem, start.step),
        heat(exec, problem),
        exec_(exec),
        problem_(problem),
        own_(
            Owned::of(layout.first_ghost, problem.solid.site_count, layout.sites[layout.first_ghost].first_incidence)) {
    add_drives(layout, start);
    add_elements(layout, start);
    add_nodes(layout.facets.empty() ? problem.solid.site_count : layout.incidences.size(), is_colored);
    if (!problem.laws.empty()) add_cracks(layout.numbering);
    add_mesh(layout);
    half_work_ = Array<SharedSum, X>::zeros(exec, has_half_work(problem) ? 2 * dynamics::kLedgerSums : 0);
    if (half_work_.size() > 0) work = {exec, std::vector(start.solid.work.begin(), start.solid.work.end())};
    counters = {exec, std::vector{Counters{.step = start.step,
                                           .solves = start.site_convergence.solves,
                                           .unconverged = {start.site_convergence.unconverged}}}};
  }

  [[nodiscard]] StepView<X> view(bool first = false, bool measuring = false) const {
    Counters* const count = counters.data();
    SitesView<X> sites{position_.read(), kind_.view(),     site_work.view(),
                       terms_.view(),    is_stale_.view(), {stale_.view(), &count->stale}};
    for (int size = 0; size < kSiteSizes; ++size) sites.listed[size] = {listed[size].view(), &count->listed[size]};
    return {
        Clock::of(problem_, &count->step, first, measuring),
        {problem_.order, problem_.element_count(), problem_.solid.site_count, facets_.size(), sites_.read(),
         incidences_.read(), element_to_nodes.view(), facets_.read(), element_to_facets_.read(), cut_at_.view(),
         spokes_.read(), leaders_.view(), next_in_fan_.view(), links_.view(), link_counts_.view(), own_},
        {displacement.view(), velocity.view(), inverse_mass.view(), node_force_.view()},
        {corners_.read(),
         to_material_.read(),
         materials_.read(),
         mass_.read(),
         forces_.view(),
         side_forces_.view(),
         crack_threshold_.view(),
         {flagged_.view(), &count->flagged},
         problem_.kinematics == Kinematics::kFinite},
        sites,
        {laws_.read(),
         facet_to_law_.read(),
         strength_.read(),
         status_.view(),
         pose_.view(),
         slip_energy_.view(),
         history_.view(),
         traction_.view(),
         couple_.view(),
         balance_.view(),
         {inserted_.view(), &count->inserted},
         {broken_.view(), &count->broken},
         facet_points(problem_.order),
         history_width_},
        {first_restraint_.read(), restraints_.read(), dashpots.view(), loads_.read(), loaded_.view(),
         amplitudes.samples(), obstacles_.read(), obstacle_motion.view(), rows.boundary_sums(), obstacle_force_.view(),
         dashpots.size(), loaded_.size(), static_cast<std::int32_t>(problem_.boundaries.size()), obstacles_.size(),
         amplitudes.window_mask(), wave_speed_},
        count,
        rows.sum(dynamics::kStrainSum),
        half_work_.data()};
  }

  [[nodiscard]] BulkView<X> bulk_view() const {
    return {bulk_laws_.data(),  curves_.data(),     stiffnesses_.data(), stored.data(),         fields_,
            problem_.viscosity, problem_.may_yield, heat.view(),         heated_corners_.read()};
  }

  [[nodiscard]] LocalDampingView<X> local_damping_view() const {
    return {problem_.local_damping, unbalanced.view(), damping_force_.view()};
  }

  dynamics::Rows<X> rows;
  dynamics::Amplitudes<X> amplitudes;
  dynamics::HeatFields<X> heat;
  std::array<SiteExtent, kSiteSizes> site_extents{};
  Array<Counters, X> counters;
  Array<NodeId, X> element_to_nodes;
  Array<Vec3, X> displacement, velocity, unbalanced;
  Array<double, X> inverse_mass;
  Array<double, X> stored, work;
  Array<SiteWork, X> site_work;
  std::array<Array<SiteId, X>, kSiteSizes> listed;
  Array<PlacedDashpot, X> dashpots;
  Array<ObstacleMotion, X> obstacle_motion;

 private:
  template <class T>
  void reserve(Array<T, X>& array, std::size_t size) {
    array = Array<T, X>::reserved_zeros(exec_, size);
  }

  void add_drives(const Layout& layout, const dynamics::State& start) {
    DriveTables tables = tabulate_drives(problem_, layout, start);
    site_extents = measure_sites(layout, tables.site_kinds);
    for (int size = 0; size < kSiteSizes; ++size) reserve(listed[size], site_extents[size].count);
    kind_ = {exec_, std::move(tables.site_kinds)};
    first_restraint_ = {exec_, std::move(tables.first_restraint)};
    restraints_ = {exec_, std::move(tables.restraints)};
    dashpots = {exec_, std::move(tables.dashpots)};
    loads_ = {exec_, std::move(tables.loads)};
    loaded_ = {exec_, std::move(tables.loaded)};
    obstacles_ = {exec_, dynamics::tabulate_obstacles<Vec3>(problem_)};
    obstacle_motion = {exec_, start.solid.obstacles};
    reserve(obstacle_force_, 3 * problem_.obstacles.size());
    if (!problem_.obstacles.empty()) wave_speed_ = dynamics::fastest_bar_wave(problem_);
  }

  void add_elements(const Layout& layout, const dynamics::State& start) {
    const Numbering& numbering = layout.numbering;
    const Bulk bulk(problem_);
    corners_ = {exec_, tabulate_corners(problem_, numbering, false)};
    if (!problem_.heating.empty()) heated_corners_ = {exec_, tabulate_corners(problem_, numbering, true)};
    position_ = {exec_, tabulate_positions(problem_, layout)};
    mass_ = {exec_, tabulate_masses(problem_, numbering)};
    to_material_ = {exec_, element_to_constants(problem_, numbering.element_to_input)};
    materials_ = {exec_, reordered(bulk.materials, device_constants(problem_, numbering.element_to_input))};
    bulk_laws_ = {exec_, bulk.laws};
    curves_ = {exec_, bulk.curves};
    stiffnesses_ = {exec_, bulk.stiffnesses};
    stored = {exec_, tabulate_state(problem_, bulk, numbering, start.bulk)};
    fields_ = state_fields(problem_);
    forces_ = Array<Vec3, X>::zeros(exec_, layout.incidences.size());
  }

  void add_nodes(std::size_t count, bool is_colored) {
    reserve(displacement, count);
    reserve(velocity, count);
    reserve(inverse_mass, count);
    reserve(node_force_, is_colored ? count : 0);
    reserve(unbalanced, problem_.local_damping > 0 ? count : 0);
    reserve(damping_force_, problem_.local_damping > 0 ? count : 0);
    reserve(site_work, problem_.solid.site_count);
    reserve(terms_, problem_.solid.site_count);
  }

  void add_cracks(const Numbering& numbering) {
    const std::size_t facets = numbering.facet_to_input.size(), points = facet_points(problem_.order) * facets;
    const bool has_couples = dynamics::strength_variety(problem_).has_couples;
    history_width_ = dynamics::history_width(problem_);
    laws_ = {exec_, problem_.laws};
    facet_to_law_ = {exec_, reordered(problem_.facet_to_law, numbering.facet_to_input)};
    strength_ = {exec_, reordered(problem_.facet_strength, numbering.facet_to_input)};
    crack_threshold_ = {exec_, tabulate_thresholds(problem_, numbering)};
    reserve(flagged_, problem_.element_count());
    reserve(side_forces_, problem_.order == 2 ? kSides * problem_.solid.tetrahedra.size() : 0);
    reserve(is_stale_, problem_.solid.site_count);
    reserve(stale_, problem_.solid.site_count);
    reserve(status_, facets);
    reserve(pose_, facets);
    reserve(slip_energy_, facets);
    reserve(inserted_, facets);
    reserve(broken_, facets);
    reserve(history_, history_width_ * points);
    reserve(traction_, points);
    reserve(couple_, has_couples ? points : 0);
    reserve(balance_, has_couples ? facets : 0);
  }

  void add_mesh(Layout& layout) {
    if (!layout.facets.empty()) {
      std::vector<Step> cut_at(layout.facets.size());
      parallel_for(cut_at.size(), [&](std::size_t id) {
        cut_at[id] = problem_.facet_to_law[layout.numbering.facet_to_input[id]] == kNotch ? 0 : kIntact;
      });
      cut_at_ = {exec_, std::move(cut_at)};
      reserve(leaders_, layout.incidences.size());
      reserve(next_in_fan_, layout.incidences.size());
      reserve(links_, layout.spokes.size());
      reserve(link_counts_, problem_.solid.site_count);
    }
    sites_ = {exec_, std::move(layout.sites)};
    incidences_ = {exec_, std::move(layout.incidences)};
    element_to_nodes = {exec_, std::move(layout.element_to_sites)};
    facets_ = {exec_, std::move(layout.facets)};
    element_to_facets_ = {exec_, std::move(layout.element_to_facets)};
    spokes_ = {exec_, std::move(layout.spokes)};
  }

  X& exec_;
  const Problem& problem_;
  Owned own_;
  StateFields fields_;
  int history_width_ = 0;
  double wave_speed_ = 0;

  Array<Site, X> sites_;
  Array<std::int32_t, X> incidences_;
  Array<Facet, X> facets_;
  Array<std::array<FacetId, kSides>, X> element_to_facets_;
  Array<Step, X> cut_at_;
  Array<Spoke, X> spokes_;
  Array<Slot, X> leaders_, next_in_fan_;
  Array<Link, X> links_;
  Array<std::uint16_t, X> link_counts_;

  Array<CornerSites, X> corners_, heated_corners_;
  Array<std::int32_t, X> to_material_, flagged_;
  Array<SolidMaterial, X> materials_;
  Array<StoredLaw, X> bulk_laws_;
  Array<Vec2, X> curves_;
  Array<SolidStiffness, X> stiffnesses_;
  Array<double, X> mass_;
  Array<Vec3, X> forces_, side_forces_, node_force_, damping_force_;
  Array<float, X> crack_threshold_;

  Array<Vec3, X> position_;
  Array<std::uint8_t, X> kind_;
  Array<dynamics::SiteTerms<>, X> terms_;
  Array<std::int32_t, X> is_stale_, stale_;

  Array<CohesiveLaw, X> laws_;
  Array<std::int16_t, X> facet_to_law_;
  Array<FacetStrength, X> strength_;
  Array<CohesiveStatus, X> status_;
  Array<CrackPose, X> pose_;
  Array<std::int32_t, X> slip_energy_, inserted_, broken_;
  Array<double, X> history_;
  Array<float, X> traction_;
  Array<Vec3, X> couple_;
  Array<std::array<Vec3, 3>, X> balance_;

  Array<std::int32_t, X> first_restraint_;
  Array<Restraint, X> restraints_;
  Array<Load, X> loads_;
  Array<LoadedNode, X> loaded_;
  Array<ObstacleShape, X> obstacles_;
  Array<SharedSum, X> obstacle_force_, half_work_;
};

}  // namespace cleave::solids
