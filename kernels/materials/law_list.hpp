#pragma once

#include <vector>

#include "topology/core/host_device.hpp"

namespace cleave {

/// Laws that a device picks among by their place in the list, their *kind*.
template <class First, class... Rest>
struct LawList {
  /// Calls `visitor` with an object of the law at place `kind`.
  template <class Visitor>
  static CLEAVE_HD auto visit(int kind, const Visitor& visitor) {
    if constexpr (sizeof...(Rest) > 0) {
      if (kind > 0) return LawList<Rest...>::visit(kind - 1, visitor);
    }
    return visitor(First{});
  }

  static auto describe() { return std::vector<decltype(First::describe())>{First::describe(), Rest::describe()...}; }
};

}  // namespace cleave
