#pragma once

#include <gmock/gmock.h>

#include "src/results/structures/results.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/targets.hpp"

namespace cleave::structures {

using Overrides = std::vector<std::string>;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

inline std::string validation_case(const std::string& name) {
  return file_text(CLEAVE_SOURCE_DIR "/tools/validation/cases/" + name + ".toml");
}

inline std::string shipped_case(const std::string& name) {
  return file_text(CLEAVE_SOURCE_DIR "/cases/" + name + ".toml");
}

struct Solved : Results {
  StructureModel model;

  [[nodiscard]] Six probe(const std::string& name) const {
    return probes.at(std::ranges::find(model.probes, name, &Probe::name) - model.probes.begin());
  }
  [[nodiscard]] Six boundary(const std::string& name) const {
    return boundaries.at(std::ranges::find(model.boundaries, name, &Boundary::name) - model.boundaries.begin());
  }
  [[nodiscard]] double tension(int line) const { return line_peaks.at(line).linear.x; }
};

/// Also checks that the reactions balance the loads.
inline Solved solve(const std::string& text, const Overrides& overrides = {}, const Target& target = cpu_target()) {
  StructureModel model = read_structure(parse_case_source(text, "case", overrides));
  Results results = derive_results(model, find_equilibrium(model, target));
  require_equilibrium(model, results.equilibrium);
  EXPECT_LT(results.imbalance, 1e-8);
  return {std::move(results), std::move(model)};
}

template <class Error = InputError>
std::string refusal(const std::string& text, const Overrides& overrides = {}) {
  try {
    solve(text, overrides);
  } catch (const Error& error) {
    return error.what();
  }
  return "it was solved";
}

inline testing::Matcher<double> is_within(double fraction, double expected) {
  return testing::DoubleNear(expected, fraction * std::abs(expected));
}

/// Of a function that changes sign between the two.
template <class Function>
double root_between(double low, double high, const Function& function) {
  for (int k = 0; k < 100; ++k) {
    const double middle = (low + high) / 2;
    ((function(middle) > 0) == (function(low) > 0) ? low : high) = middle;
  }
  return low;
}

}  // namespace cleave::structures
