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

  /// From any struct of three doubles.
  template <class At>
  static CLEAVE_HD Vec3 vectors(const At& at) {
    const auto& [x, y, z] = at(0);
    return {x, y, z};
  }

  template <template <class> class Row, class At>
  static CLEAVE_HD Row<double> rows(const At& at) {
    return at(0);
  }

  /// Of two Vec3, or of those with which two rows begin.
  template <class To, class From>
  static CLEAVE_HD Vec3 differences(const To& to, const From& from) {
    return vector_in(to(0)) - vector_in(from(0));
  }

  /// Adds `vector` to the vector of one row and takes it from that of the other, each time by the row's fourth number.
  template <class Gains, class Loses>
  static CLEAVE_HD void transfer(Vec3 vector, const Gains& gains, const Loses& loses) {
    auto& [gainer, gainer_share] = gains(0);
    auto& [loser, loser_share] = loses(0);
    // Both are read before either is written, or a GPU would wait twice.
    const Vec3 rest = mul_add(loser_share, -vector, loser);
    gainer = mul_add(gainer_share, vector, gainer);
    loser = rest;
  }

 private:
  static CLEAVE_HD Vec3 vector_in(const Vec3& vector) { return vector; }
  static CLEAVE_HD Vec3 vector_in(const auto& row) {
    [[maybe_unused]] const auto& [vector, fourth] = row;
    return vector;
  }
};

/// Sums of `kTerms` terms over a vector's lanes, in their order.
template <class Real, int kTerms>
class LaneTotals;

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
