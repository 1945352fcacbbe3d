#include <algorithm>
#include <utility>

#include "kernels/structures/bar.hpp"
#include "kernels/structures/linear_system.hpp"
#include "src/solvers/structures/equilibrium.hpp"

namespace cleave::structures {
namespace {

/// False if the structure is a mechanism.
bool solve_once(const Structure& structure, const std::vector<double>& weights, const algebra::SolverOptions& options,
                const Target& target, Equilibrium& result) {
  const LinearSystem system = assemble_system(structure, weights);
  const std::vector<int>& components = system.components;
  const auto motion_of = [&](std::int64_t unknown) {
    return Motion{static_cast<NodeId>(unknown / std::ssize(components)), components[unknown % components.size()]};
  };
  algebra::HostSolution solution;
  try {
    solution = algebra::solve_system(target, system, options);
  } catch (const algebra::SingularMatrix& singular) {
    result.status = Equilibrium::Status::kMechanism;
    result.at_fault = motion_of(singular.unknown);
    return false;
  }
  result.displacements.assign(structure.points.size(), {});
  for (std::int64_t unknown = 0; unknown < std::ssize(solution.x); ++unknown) {
    const auto [node, component] = motion_of(unknown);
    result.displacements[node][component] = solution.x[unknown];
  }
  const algebra::SolveReport& report = solution.report;
  for (std::int64_t k = 0; k < std::min(report.iterations, std::ssize(report.history)); ++k)
    result.history.push_back({result.iterations + k, report.history[k]});
  result.iterations += report.iterations;
  result.history.push_back({result.iterations, report.residual});
  result.solver = algebra::solver_name(report.kind);
  result.warning = report.warning;
  result.usage = std::move(solution.usage);
  return true;
}

/// Taut cables that came out in compression, and slack ones that came out stretched.
std::vector<std::int32_t> misjudged_cables(const Structure& structure, const std::vector<double>& weights,
                                           const std::vector<Six>& displacements) {
  std::vector<std::int32_t> cables;
  for (std::int32_t k = 0; k < structure.line_count(); ++k) {
    const Line& line = structure.lines[k];
    if (structure.kind(line) != MemberKind::kCable) continue;
    const Vec3 start = displacements[line.ends[0]].linear;
    const Vec3 end = displacements[line.ends[1]].linear;
    const BarState bar = bar_state(bar_law(structure.sections[line.section]), structure.span(line), end - start, false);
    const double noise = 1e-10 * bar.stiffness * (norm(start) + norm(end));
    if (weights[k] == 1 ? bar.tension < -noise : bar.tension > noise) cables.push_back(k);
  }
  return cables;
}

}  // namespace

Equilibrium solve_linear(const Structure& structure, const algebra::SolverOptions& options, const Target& target) {
  constexpr int kBoldTries = 20;  // after these, one cable changes at a time, which cannot go in circles
  constexpr int kMostTries = 1000;
  // Slack cables keep a little stiffness until they are known, so that a wrong guess leaves no mechanism.
  double slack_weight = 1e-6;
  std::vector<double> weights(structure.lines.size(), 1);
  Equilibrium result;
  for (int tries = 0; tries < kMostTries; ++tries) {
    if (!solve_once(structure, weights, options, target, result)) return result;
    std::vector<std::int32_t> cables = misjudged_cables(structure, weights, result.displacements);
    if (cables.empty()) {
      if (slack_weight == 0 || std::ranges::count(weights, slack_weight) == 0) return result;
      std::ranges::replace(weights, std::exchange(slack_weight, 0), 0);
    } else if (tries >= kBoldTries) {
      cables.erase(cables.begin() + 1, cables.end());
    }
    for (const std::int32_t cable : cables) weights[cable] = weights[cable] == 1 ? slack_weight : 1;
  }
  result.status = Equilibrium::Status::kOutOfTries;
  return result;
}

std::optional<Motion> find_mechanism(Structure structure, const std::vector<Six>& displacements, const Target& target) {
  for (std::size_t node = 0; node < displacements.size(); ++node) structure.points[node] += displacements[node].linear;
  Equilibrium trial;
  if (solve_once(structure, {}, {.kind = algebra::SolverKind::kCholesky, .tolerance = 0.1}, target, trial))
    return std::nullopt;
  return trial.at_fault;
}

}  // namespace cleave::structures
