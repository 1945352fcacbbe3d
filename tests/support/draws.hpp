#pragma once

#include <initializer_list>

#include "topology/core/random.hpp"
#include "topology/core/vec2.hpp"

namespace cleave {

/// Random choices that are the same with every standard library. Draw once in a statement, or within braces, since
/// compilers differ in the order of a call's arguments.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : seed_(seed) {}

  double between(double low, double high) { return low + (high - low) * uniform_draw(seed_, count_++); }
  Vec2 vector(double size) { return {between(-size, size), between(-size, size)}; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[static_cast<int>(between(0, static_cast<double>(choices.size())))];
  }

 private:
  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

}  // namespace cleave
