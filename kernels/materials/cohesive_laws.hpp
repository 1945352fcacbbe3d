#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/materials/bilinear_law.hpp"
#include "kernels/materials/exponential_law.hpp"
#include "kernels/materials/linear_law.hpp"
#include "kernels/materials/ppr_law.hpp"

namespace cleave {

template <FitsHistory First, FitsHistory... Rest>
struct LawList {
  /// Holds the StepConstants of any of the laws.
  struct AnyStepConstants {
    static constexpr std::size_t kBytes =
        std::max({sizeof(typename First::StepConstants), sizeof(typename Rest::StepConstants)...});
    double words[(kBytes + sizeof(double) - 1) / sizeof(double)];

    template <class StepConstants>
    CLEAVE_HD void set(const StepConstants& constants) {
      std::memcpy(words, &constants, sizeof constants);
    }
    template <class Law>
    [[nodiscard]] CLEAVE_HD auto get(Law /*law*/) const {
      typename Law::StepConstants constants;
      std::memcpy(&constants, words, sizeof constants);
      return constants;
    }
  };

  /// Calls `visitor` with an object of the law at place `kind`.
  template <class Visitor>
  static CLEAVE_HD auto visit(int kind, const Visitor& visitor) {
    if constexpr (sizeof...(Rest) > 0) {
      if (kind > 0) return LawList<Rest...>::visit(kind - 1, visitor);
    }
    return visitor(First{});
  }

  static std::vector<LawDescription> describe() { return {First::describe(), Rest::describe()...}; }
};

/// A new law goes at the end. The first is the default.
using CohesiveLaws = LawList<LinearLaw, PprLaw, BilinearLaw, ExponentialLaw>;
inline constexpr int kLinearKind = 0;
inline constexpr int kBilinearKind = 2;

}  // namespace cleave
