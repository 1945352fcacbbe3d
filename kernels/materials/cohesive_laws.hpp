#pragma once

#include "kernels/materials/bilinear_law.hpp"
#include "kernels/materials/exponential_law.hpp"
#include "kernels/materials/law_list.hpp"
#include "kernels/materials/linear_law.hpp"
#include "kernels/materials/ppr_law.hpp"

namespace cleave {

template <FitsHistory... Laws>
using CohesiveLawList = LawList<Laws...>;

/// A new law goes at the end. The first is the default.
using CohesiveLaws = CohesiveLawList<LinearLaw, PprLaw, BilinearLaw, ExponentialLaw>;
inline constexpr int kLinearKind = 0;
inline constexpr int kBilinearKind = 2;

}  // namespace cleave
