#pragma once

#include <gmock/gmock.h>

#include <cmath>

#include "src/bench/assembly.hpp"
#include "src/model/model.hpp"
#include "src/solvers/heat/solve.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/targets.hpp"

namespace cleave {

using Overrides = std::vector<std::string>;

/// The unit square or cube, distorted inside, with a conductivity, heat capacity and density of 1.
class UnitBody {
 public:
  enum Kind : int { kT3, kT6, kTetrahedra, kPrisms, kMixed };
  static constexpr std::array kKinds{kT3, kT6, kTetrahedra, kPrisms, kMixed};

  UnitBody(Kind kind, int side) : is_solid_(kind >= kTetrahedra) {
    text_ = is_solid_ ? fmt::format("mesh.file = '{}'\n", folder_.write("cube.inp", cube(kind, side)).string())
                      : fmt::format(
                            "mesh = {{ generate = 'rectangle', size = [1, 1], cells = [{0}, {0}], order = {1}, "
                            "jitter = 0.2 }}\n",
                            side, kind == kT3 ? 1 : 2);
    text_ += "material = { conductivity = 1, heat_capacity = 1, density = 1 }\n";
  }

  [[nodiscard]] bool is_solid() const { return is_solid_; }
  /// A list of two values, or of three on a solid.
  [[nodiscard]] std::string vector(const std::string& xy, const std::string& z) const {
    return fmt::format("[{}{}]", xy, is_solid_ ? ", " + z : "");
  }
  [[nodiscard]] Model model(const std::string& rest, const Overrides& overrides = {}) const {
    return parse_model(text_ + rest, "case.toml", overrides);
  }

 private:
  /// An Abaqus file, which needs no Gmsh. Mixed, it has prisms in its lower half, the group "lower".
  static std::string cube(Kind kind, int side) {
    const heat::Problem prisms = bench::cube_of_prisms(side);
    std::string text = "*Node\n";
    for (int tag = 0; const Vec3& p : prisms.points) text += fmt::format("{}, {}, {}, {}\n", tag++, p.x, p.y, p.z);
    for (int cell = 0, tag = 0; cell < prisms.cells[0].count(); ++cell) {
      std::array<SiteId, 6> nodes{};
      std::ranges::copy(prisms.cells[0].nodes_of(cell), nodes.begin());
      const bool is_lower = 2 * cell < prisms.cells[0].count();
      const bool stays = kind == kPrisms || (kind == kMixed && is_lower);
      text += fmt::format("*Element, type={}, elset={}\n", stays ? "DC3D6" : "DC3D4", is_lower ? "lower" : "upper");
      if (stays) text += fmt::format("{}, {}\n", ++tag, fmt::join(nodes, ", "));
      std::ranges::sort(nodes);  // so that neighbors cut their common face alike
      for (int k = 0; !stays && k < 3; ++k)
        text += fmt::format("{}, {}\n", ++tag, fmt::join(std::span(nodes).subspan(k, 4), ", "));
    }
    return text;
  }

  ScratchFolder folder_;
  bool is_solid_;
  std::string text_;
};

/// A solved problem, with every state that it passed through.
struct SolvedHeat {
  explicit SolvedHeat(const Model& model, const Target& target = cpu_target()) : problem(model.heat.value()) {
    report = heat::solve(problem, target, {[this](const heat::State& state) {
                           temperatures.emplace_back(state.temperature.begin(), state.temperature.end());
                           inflows.emplace_back(state.inflow.begin(), state.inflow.end());
                           return true;
                         }});
  }

  [[nodiscard]] const std::vector<double>& last() const { return temperatures.back(); }
  [[nodiscard]] double probe(int index = 0) const { return heat::interpolate(problem.probes.at(index), last()); }

  /// The largest difference at any site, at the end.
  template <class Exact>
  [[nodiscard]] double error_against(const Exact& exact) const {
    double worst = 0;
    for (std::size_t k = 0; k < last().size(); ++k)
      worst = larger(worst, std::abs(last()[k] - exact(problem.points[k])));
    return worst;
  }

  heat::Problem problem;
  heat::Report report;
  std::vector<std::vector<double>> temperatures, inflows;
};

template <class Error, class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace cleave
