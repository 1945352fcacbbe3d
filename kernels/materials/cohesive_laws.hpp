#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/materials/bilinear_law.hpp"
#include "kernels/materials/exponential_law.hpp"
#include "kernels/materials/law_list.hpp"
#include "kernels/materials/linear_law.hpp"
#include "kernels/materials/ppr_law.hpp"

namespace cleave {

template <FitsHistory First, FitsHistory... Rest>
struct CohesiveLawList : LawList<First, Rest...> {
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
};

/// A new law goes at the end. The first is the default.
using CohesiveLaws = CohesiveLawList<LinearLaw, PprLaw, BilinearLaw, ExponentialLaw>;
inline constexpr int kLinearKind = 0;
inline constexpr int kBilinearKind = 2;

}  // namespace cleave
