#pragma once

#include <cmath>

#include "kernels/algebra/krylov/sliced_matrix.hpp"
#include "kernels/algebra/krylov/state.hpp"
#include "kernels/algebra/row_pass.hpp"
#include "topology/core/random.hpp"

// The passes of conjugate gradients and of BiCGSTAB (van der Vorst, 1992). Both start from zero, and find the
// correction that removes a residual. Every vector is zero in held rows.
namespace cleave::algebra {

/// The host reads the history before it is overwritten.
inline constexpr int kKrylovHistory = 256;

template <class X>
struct KrylovVectors {
  View<const double, X> inverse_diagonal;
  View<double, X> residual, correction, direction;
  View<double, X> image;                   // the matrix times the direction
  View<double, X> shadow, residual_image;  // of BiCGSTAB
  View<double, X> history;                 // the residual's squares, in a ring

  CLEAVE_HD void end_iteration(KrylovState& state, double residual_square) const {
    using Status = KrylovState::Status;
    history[state.iterations++ % kKrylovHistory] = residual_square;
    if (residual_square <= state.goal) {
      state.status = Status::kConverged;
    } else if (!(residual_square < state.ceiling)) {
      state.status = Status::kDiverged;
    } else if (state.iterations >= state.most_iterations) {
      state.status = Status::kOutOfIterations;
    }
  }
};

template <class X>
struct StartCg {
  static constexpr int kSums = 1;
  KrylovVectors<X> v;

  CLEAVE_HD Sums<1> operator()(std::int32_t row, const KrylovState&) const {
    const double residual = v.residual[row], direction = v.inverse_diagonal[row] * residual;
    v.correction[row] = 0;
    v.direction[row] = direction;
    return {residual * direction};
  }
  static CLEAVE_HD void finish(KrylovState& state, const Sums<1>& sums) {
    state.rho = state.direction_weight = sums[0];
  }
};

template <class X>
struct CgProduct {
  static constexpr int kSums = 1;
  KrylovVectors<X> v;
  SlicedView<X> matrix;
  View<const double, X> operand;  // the direction

  CLEAVE_HD Sums<1> operator()(std::int32_t row, const KrylovState&, double product) const {
    const double direction = operand[row];
    v.image[row] = product;
    return {direction * product};
  }
  static CLEAVE_HD void finish(KrylovState& state, const Sums<1>& sums) {
    if (sums[0] <= kSingularStiffness * state.direction_weight) state.status = KrylovState::Status::kNotDefinite;
    state.alpha = state.rho / sums[0];
  }
};

template <class X>
struct CgUpdate {
  static constexpr int kSums = 2;
  KrylovVectors<X> v;

  CLEAVE_HD Sums<2> operator()(std::int32_t row, const KrylovState& state) const {
    const double residual = mul_add(-state.alpha, v.image[row], v.residual[row]);
    const double preconditioned = v.inverse_diagonal[row] * residual;
    v.correction[row] = mul_add(state.alpha, v.direction[row], v.correction[row]);
    v.residual[row] = residual;
    return {residual * residual, residual * preconditioned};
  }
  CLEAVE_HD void finish(KrylovState& state, const Sums<2>& sums) const {
    state.beta = sums[1] / state.rho;
    state.rho = sums[1];
    state.direction_weight = mul_add(state.beta * state.beta, state.direction_weight, state.rho);
    v.end_iteration(state, sums[0]);
  }
};

template <class X>
struct CgDirection {
  static constexpr int kSums = 0;
  KrylovVectors<X> v;

  CLEAVE_HD Sums<0> operator()(std::int32_t row, const KrylovState& state) const {
    v.direction[row] = mul_add(state.beta, v.direction[row], v.inverse_diagonal[row] * v.residual[row]);
    return {};
  }
};

// BiCGSTAB's matrix has its columns divided by the diagonal, so the preconditioner costs nothing until the end.

template <class X>
struct StartBicgstab {
  static constexpr int kSums = 1;
  KrylovVectors<X> v;
  int restarts;  // after a breakdown the shadow is random, so that it does not happen again

  CLEAVE_HD Sums<1> operator()(std::int32_t row, const KrylovState&) const {
    const double residual = v.residual[row];
    const double shadow = restarts == 0 || v.inverse_diagonal[row] == 0 ? residual : uniform_draw(restarts, row) - 0.5;
    v.correction[row] = 0;
    v.direction[row] = residual;
    v.shadow[row] = shadow;
    return {shadow * residual};
  }
  static CLEAVE_HD void finish(KrylovState& state, const Sums<1>& sums) { state.rho = sums[0]; }
};

template <class X>
struct BicgstabProduct {
  static constexpr int kSums = 1;
  KrylovVectors<X> v;
  SlicedView<X> matrix;
  View<const double, X> operand;  // the direction

  CLEAVE_HD Sums<1> operator()(std::int32_t row, const KrylovState&, double product) const {
    const double shadow = v.shadow[row];
    v.image[row] = product;
    return {shadow * product};
  }
  static CLEAVE_HD void finish(KrylovState& state, const Sums<1>& sums) {
    if (sums[0] == 0 || state.rho == 0) state.status = KrylovState::Status::kBrokeDown;
    state.alpha = state.rho / sums[0];
  }
};

template <class X>
struct BicgstabHalfStep {
  static constexpr int kSums = 0;
  KrylovVectors<X> v;

  CLEAVE_HD Sums<0> operator()(std::int32_t row, const KrylovState& state) const {
    v.residual[row] = mul_add(-state.alpha, v.image[row], v.residual[row]);
    return {};
  }
};

/// Its sums also give the next rho, which lets one pass update the residual and the direction. Where
/// convection turns the residual by nearly a right angle, the best omega is near zero and ruins the next rho, so it
/// is kept above a bound (Sleijpen and van der Vorst, 1995).
template <class X>
struct BicgstabStabilize {
  static constexpr int kSums = 5;
  KrylovVectors<X> v;
  SlicedView<X> matrix;
  View<const double, X> operand;  // the residual

  CLEAVE_HD Sums<5> operator()(std::int32_t row, const KrylovState&, double product) const {
    const double residual = operand[row], shadow = v.shadow[row];
    v.residual_image[row] = product;
    return {product * residual, product * product, shadow * residual, shadow * product, residual * residual};
  }
  static CLEAVE_HD void finish(KrylovState& state, const Sums<5>& sums) {
    constexpr double kLeastCosine = 0.7;
    state.omega = 0;
    if (sums[1] > 0) {
      const double best = sums[0] / sums[1], least = kLeastCosine * std::sqrt(sums[4] / sums[1]);
      state.omega = std::fabs(best) >= least ? best : std::copysign(least, best);
    }
    const double rho = state.omega == 0 ? 0 : mul_add(-state.omega, sums[3], sums[2]);
    state.beta = rho == 0 ? 0 : rho / state.rho * (state.alpha / state.omega);
    state.rho = rho;
  }
};

template <class X>
struct BicgstabUpdate {
  static constexpr int kSums = 1;
  KrylovVectors<X> v;

  CLEAVE_HD Sums<1> operator()(std::int32_t row, const KrylovState& state) const {
    const double half = v.residual[row], direction = v.direction[row], image = v.image[row];
    const double residual = mul_add(-state.omega, v.residual_image[row], half);
    v.correction[row] = mul_add(state.omega, half, mul_add(state.alpha, direction, v.correction[row]));
    v.residual[row] = residual;
    v.direction[row] = mul_add(state.beta, mul_add(-state.omega, image, direction), residual);
    return {residual * residual};
  }
  CLEAVE_HD void finish(KrylovState& state, const Sums<1>& sums) const { v.end_iteration(state, sums[0]); }
};

}  // namespace cleave::algebra
