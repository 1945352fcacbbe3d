#pragma once

#include "kernels/materials/drucker_prager.hpp"
#include "kernels/materials/johnson_cook.hpp"
#include "kernels/materials/neo_hookean.hpp"
#include "kernels/materials/von_mises.hpp"

namespace cleave {

template <class First, class... Rest>
struct BulkLawList {
  /// Calls `visitor` with an object of the law at place `kind`.
  template <class Visitor>
  static CLEAVE_HD auto visit(int kind, const Visitor& visitor) {
    if constexpr (sizeof...(Rest) > 0) {
      if (kind > 0) return BulkLawList<Rest...>::visit(kind - 1, visitor);
    }
    return visitor(First{});
  }

  static std::vector<BulkDescription> describe() { return {First::describe(), Rest::describe()...}; }
};

using BulkLaws = BulkLawList<NeoHookean, VonMises, JohnsonCook, DruckerPrager>;

}  // namespace cleave
