#include "kernels/algebra/direct/direct_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "topology/core/random.hpp"

namespace cleave::algebra {

void expect_room_for_factors(const FactorPlan& plan, double bytes, std::int64_t free_bytes, const char* memory) {
  if (bytes <= static_cast<double>(free_bytes)) return;
  const std::string what = plan.is_dense
                               ? fmt::format("gauss needs {:.3g} GB for {} unknowns", bytes / 1e9, plan.order.size())
                               : fmt::format("cholesky needs {:.3g} GB for {} unknowns with a half-band of {}",
                                             bytes / 1e9, plan.order.size(), plan.order.half_band);
  throw RunError(fmt::format("{}, and {} has {:.3g} GB free", what, memory, static_cast<double>(free_bytes) / 1e9),
                 R"(Use solver = "auto", or a coarser mesh)");
}

DirectSolver::DirectSolver(PlacedSystem& system, FactorPlan plan)
    : system_(system),
      plan_(std::move(plan)),
      factors_(plan_.order.size() > 0 ? system.make_factors(plan_) : nullptr) {}

std::optional<std::int32_t> DirectSolver::factor() {
  if (!factors_) return std::nullopt;
  scale_ = system_.inverse_diagonal();
  for (double& scale : scale_) scale = std::sqrt(std::abs(scale));
  const std::vector<double> pivots = factors_->factor(scale_);
  const auto lost = std::ranges::find_if(pivots, [](double pivot) { return !(pivot > kSingularStiffness); });
  if (lost != pivots.end()) return plan_.order.unknown_of[lost - pivots.begin()];
  // A pivot that should be zero gathers round-off from all that moves with it, and may then pass for a true one.
  constexpr double kSurePivot = 1e-4;
  return std::ranges::min(pivots) < kSurePivot ? find_free_motion() : std::nullopt;
}

/// Inverse iteration finds the softest motion, and how stiff it is.
std::optional<std::int32_t> DirectSolver::find_free_motion() {
  std::vector<double> motion(plan_.order.size());
  for (std::size_t place = 0; place < motion.size(); ++place) motion[place] = uniform_draw(1, place) - 0.5;
  const auto square = [&] { return std::inner_product(motion.begin(), motion.end(), motion.begin(), 0.0); };
  factors_->substitute(motion);
  const double load_square = square();
  factors_->substitute(motion);
  if (std::sqrt(load_square / square()) > kSingularStiffness) return std::nullopt;
  const auto largest = std::ranges::max_element(motion, {}, [](double value) { return std::abs(value); });
  return plan_.order.unknown_of[largest - motion.begin()];
}

void DirectSolver::correct() {
  const std::vector<std::int32_t>& unknowns = plan_.order.unknown_of;
  std::vector<double> by_unknown = system_.residual();
  std::vector<double> by_place(unknowns.size());
  for (std::size_t place = 0; place < unknowns.size(); ++place)
    by_place[place] = by_unknown[unknowns[place]] * scale_[unknowns[place]];
  factors_->substitute(by_place);
  for (std::size_t place = 0; place < unknowns.size(); ++place)
    by_unknown[unknowns[place]] = by_place[place] * scale_[unknowns[place]];
  system_.add_to_solution(by_unknown);
}

}  // namespace cleave::algebra
