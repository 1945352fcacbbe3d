#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "src/run/run.hpp"
#include "tests/support/targets.hpp"

namespace cleave {

using Overrides = std::vector<std::string>;

inline const Overrides kStaticSolvers{"cg", "bicgstab", "cholesky", "gauss", "relaxation"};

constexpr double kStripYoung = 1e9;
constexpr double kStripThickness = 0.1;

/// A distorted strip of 2 x 1 in plane stress, with a probe at its top right corner. `more` follows [static].
inline Model strip(const std::string& more, const Overrides& overrides = {}) {
  return parse_model(R"(
    mesh = {generate = "rectangle", size = [2, 1], cells = [6, 4], jitter = 0.3}
    model = {plane = "stress", thickness = 0.1}
    material = [{young = 1e9, poisson = 0.25, density = 1000}]
    probe = [{name = "corner", at = [2, 1]}]
    static = {}
    )" + more,
                     "strip", overrides);
}

inline RunResult solve(const Model& model, const Target& target = cpu_target()) {
  return run_model(model, {.target = target});
}

inline double column(const RunResult& run, const std::string& name, std::size_t row = 0) {
  return run.history.at(row).named.at(std::ranges::find(run.named_columns, name) - run.named_columns.begin());
}

inline double stress_error(const Frame& frame, Stress exact) {
  double worst = 0;
  for (const Stress& stress : frame.stress) {
    worst = std::max({worst, std::abs(stress.xx - exact.xx), std::abs(stress.yy - exact.yy),
                      std::abs(stress.zz - exact.zz), std::abs(stress.xy - exact.xy)});
  }
  return worst;
}

/// The largest difference in displacement, over the largest displacement.
inline double difference(const Frame& a, const Frame& b) {
  double worst = 0;
  double largest = 0;
  for (std::size_t node = 0; node < a.points.size(); ++node) {
    worst = std::max(worst, norm(a.displacement[node] - b.displacement.at(node)));
    largest = std::max(largest, norm(a.displacement[node]));
  }
  return worst / largest;
}

inline double largest_kinetic_share(const RunResult& run) {
  double most = 0;
  for (const HistoryRow& row : run.history) most = std::max(most, std::abs(row.energy.kinetic) / row.energy.strain);
  return most;
}

template <class Error>
std::string failure(const std::string& more, const Overrides& overrides = {}) {
  try {
    solve(strip(more, overrides));
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline const std::string kClamped = "[[boundary]]\non = 'left'\nfixed = true\n";
inline const std::string kOnRollers =
    "[[boundary]]\non = 'left'\ndisplacement_x = 0\n[[boundary]]\non = 'bottom'\ndisplacement_y = 0\n";
inline const std::string kEdgeNotch = "[[notch]]\nfrom = [0, 0.5]\nto = ['2 / 3', 0.5]\n";

}  // namespace cleave
