#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "src/run/run.hpp"

// The small body that the physics tests load, and ways to read what happened to it.
namespace cleave {

using Settings = std::vector<std::string>;

inline Settings operator+(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// With no Poisson effect it is an exact bar. Its history has a row for every step.
inline constexpr const char* kBlock = R"(
[mesh]
generate = "rectangle"
size = [2, 1]
cells = [2, 1]
[model]
thickness = 0.5
kinematics = "small"
[[material]]
young = 1000
poisson = 0
density = 10
[time]
end = 1
step = 0.005
[output]
frames = 0
history = 100000
)";
inline constexpr double kYoung = 1000;
inline constexpr double kShearModulus = 500;
inline constexpr double kWaveSpeed = 10;
inline constexpr double kImpedance = 100;
inline constexpr double kLength = 2;
inline constexpr double kThickness = 0.5;
inline constexpr double kSection = 0.5;
inline constexpr double kVolume = 1;
inline constexpr double kMass = 10;
inline constexpr double kStep = 0.005;

/// Critical damping of the slowest axial mode, for long enough that under e^-27 of it is left.
inline Settings until_at_rest() { return {"model.damping=16", "time.end=4"}; }

/// A bar of length 8, fine enough to carry waves.
inline Settings slender_bar() { return {"mesh.size=[8,0.2]", "mesh.cells=[40,1]", "time.step=0.002"}; }
inline constexpr double kSlenderSection = 0.1;

struct BlockRun : RunResult {
  [[nodiscard]] double value(const std::string& column, const HistoryRow& row) const {
    return row.named.at(std::ranges::find(named_columns, column) - named_columns.begin());
  }
  [[nodiscard]] double last(const std::string& column) const { return value(column, history.back()); }
  [[nodiscard]] double at(const std::string& column, double time) const {
    return value(column, history.at(std::lround(time / summary.time_step)));
  }

  /// By the trapezoid rule, which is how central differences sum a force.
  [[nodiscard]] double integral(const std::string& column, double begin, double end) const {
    double sum = -0.5 * (at(column, begin) + at(column, end));
    for (auto row = std::lround(begin / summary.time_step); row <= std::lround(end / summary.time_step); ++row) {
      sum += value(column, history.at(row));
    }
    return sum * summary.time_step;
  }
  [[nodiscard]] double mean(const std::string& column, double begin, double end) const {
    return integral(column, begin, end) / (end - begin);
  }

  [[nodiscard]] Vec2 momentum() const {
    Vec2 sum{};
    for (const Fragment& fragment : fragments) sum += fragment.mass * xy_of(fragment.velocity);
    return sum;
  }

  /// Of each copy of the node that started at `place`.
  [[nodiscard]] std::vector<Vec2> displacements_at(Vec2 place) const {
    std::vector<Vec2> found;
    for (std::size_t node = 0; node < last_frame.points.size(); ++node) {
      if (norm(last_frame.points[node] - place) < 1e-9) found.push_back(last_frame.displacement[node]);
    }
    return found;
  }

  /// The time of the stresses that made the first crack: its cohesive element acts from the step after.
  [[nodiscard]] double cracking_time() const {
    if (last_frame.cracks.empty()) throw std::runtime_error("nothing cracked");
    return std::ranges::min(last_frame.cracks, {}, &Crack::inserted_at).inserted_at - summary.time_step;
  }
};

inline Model block_model(const std::string& tables, const Settings& settings = {}) {
  return parse_model(kBlock + tables, "block.toml", settings);
}

inline BlockRun run_on_one_core(const Model& model) {
  RunOptions options;
  options.target.device = Target::Device::kCpu;
  options.target.threads = 1;
  return {run_model(model, options)};
}

inline BlockRun run_block(const std::string& tables, const Settings& settings = {}) {
  return run_on_one_core(block_model(tables, settings));
}

/// One `[[name]]` entry of a case, from its lines.
inline std::string entry(const std::string& name, const std::vector<std::string>& lines) {
  std::string text = "[[" + name + "]]\n";
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

inline std::string left_end_fixed() { return entry("boundary", {"on = 'left'", "fixed = true"}); }

/// Lets the block crack only across its middle.
inline std::string joint(const std::vector<std::string>& law) {
  return entry("cohesive", Settings{"where = 'abs(x - 1) < 1e-9'"} + law);
}

/// Starts the block with a velocity field and keeps its boundary to it. A linear field strains it uniformly.
inline std::string steady_flow(const std::string& vx, const std::string& vy) {
  return entry("initial", {fmt::format("velocity = ['{}', '{}']", vx, vy)}) +
         entry("boundary", {fmt::format("velocity_x = '{}'", vx), fmt::format("velocity_y = '{}'", vy)});
}

}  // namespace cleave
