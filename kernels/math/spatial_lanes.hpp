#pragma once

#include "kernels/math/lanes.hpp"
#include "topology/core/vec3.hpp"

// The words of lanes.hpp for vectors in space. This file has the one lane, and spatial_packs.hpp a CPU's four.
namespace cleave {

/// A `Row<double>` is a struct of four doubles, which a CPU loads in one piece. `at(lane)` refers to that lane's.
template <class Real>
struct SpatialLanes;

template <>
struct SpatialLanes<double> {
  using Vector = Vec3;

  template <class At>
  static CLEAVE_HD Vec3 vectors(const At& at) {
    return at(0);
  }

  template <template <class> class Row, class At>
  static CLEAVE_HD Row<double> rows(const At& at) {
    return at(0);
  }

  /// Stores the first three numbers of a row, whose fourth is as it was.
  template <class At>
  static CLEAVE_HD void store_vectors(Vec3 vector, double /*fourth*/, const At& at) {
    [[maybe_unused]] auto& [stored, fourth] = at(0);
    stored = vector;
  }
};

template <class Real>
using VectorOf = SpatialLanes<Real>::Vector;

template <Spatial V>
CLEAVE_HD V choose(bool mask, V yes, V no) {
  return {mask ? yes.x : no.x, mask ? yes.y : no.y, mask ? yes.z : no.z};
}

template <Spatial V>
CLEAVE_HD V in_lane(V vector, int /*lane*/) {
  return vector;
}

}  // namespace cleave
