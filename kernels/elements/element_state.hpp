#pragma once

#include <array>

#include "kernels/elements/triangle.hpp"
#include "kernels/materials/plane_point.hpp"

// What an element remembers from step to step, and which numbers of that a problem stores.
namespace cleave {

struct ViscousState {
  double work;    // so far
  double stress;  // of the last step
};

/// update_points reaches a state only through these functions, so that a kernel need hold just one part at a time: see
/// StoredState.
struct ElementState {
  std::array<PointState, 3> points;
  double plastic_work;  // so far
  ViscousState viscous;

  /// `update` changes the point, and returns whether it has flowed.
  template <class Update>
  CLEAVE_HD void update_point(int k, const Update& update) {
    update(points[k]);
  }
  CLEAVE_HD void add_plastic_work(double work) { plastic_work += work; }
  template <class Update>
  CLEAVE_HD void update_viscous(const Update& update) {
    update(viscous);
  }
};

/// Which parts of an ElementState a problem stores. The others are zero.
struct StateFields {
  bool offset = false, flow = false, temperature = false, thermal_strain = false, viscosity = false;
  bool offset_across = false;  // of a plane body: see BulkMaterial::across_from_volume

  /// Calls `visit(number, changes_without_flow)` for each number that a point stores, always in the same order.
  template <class Point, class Visit>
  CLEAVE_HD void for_each_of_point(Point& point, const Visit& visit) const {
    if (offset) {
      visit(point.offset.xx, false);
      visit(point.offset.yy, false);
      if (offset_across) visit(point.offset.zz, false);
      visit(point.offset.xy, false);
    }
    if (flow) visit(point.hardening.plastic_strain, false);
    if (temperature) visit(point.hardening.temperature_rise, false);
    if (thermal_strain) visit(point.thermal_strain, true);
  }

  /// How many numbers a point stores.
  [[nodiscard]] CLEAVE_HD int point_width() const {
    int count = 0;
    const PointState point{};
    for_each_of_point(point, [&](double /*number*/, bool /*always*/) { ++count; });
    return count;
  }

  // An element stores the numbers of each point, and then these.
  [[nodiscard]] CLEAVE_HD int plastic_work_column(int order) const { return stress_points(order) * point_width(); }
  [[nodiscard]] CLEAVE_HD int viscous_column(int order) const { return plastic_work_column(order) + (flow ? 1 : 0); }
  [[nodiscard]] CLEAVE_HD int width(int order) const { return viscous_column(order) + (viscosity ? 2 : 0); }
};

/// Calls `visit(number)` for each that an element stores, in that order.
template <class State, class Visit>
CLEAVE_HD void for_each_stored(StateFields fields, int order, State& state, const Visit& visit) {
  CLEAVE_UNROLL
  for (int k = 0; k < 3; ++k) {
    if (k < stress_points(order))
      fields.for_each_of_point(state.points[k], [&](auto& number, bool /*always*/) { visit(number); });
  }
  if (fields.flow) visit(state.plastic_work);
  if (fields.viscosity) {
    visit(state.viscous.work);
    visit(state.viscous.stress);
  }
}

}  // namespace cleave
