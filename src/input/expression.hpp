#pragma once

#include <memory>
#include <string>

#include "src/input/entry.hpp"

namespace cleave {

/// What an expression may depend on.
enum class Variables {
  kNothing,
  kPosition,   // x, y, z
  kFacet,      // and nx, ny
  kTime,       // t
  kSolidFace,  // x, y, z, nx, ny, nz
  kProperty,   // x, y, z, T
  kSource,     // and t
};

struct Sample {
  Vec2 position{};
  Vec2 normal{};
  double time = 0;
  double z = 0;
  double normal_z = 0;
  double temperature = 0;
};

/// A number or a formula from the case, which gives the same bits on every machine. Copies share their working
/// state, so threads that use them at once wait for each other.
class Expression {
 public:
  /// Throws InputError for a formula that does not parse, or a constant outside the range.
  Expression(const Entry& entry, Variables variables, const Range& range = kAnyNumber);

  /// A copy with a working state of its own, for another thread.
  [[nodiscard]] Expression independent() const;

  [[nodiscard]] bool is_constant() const { return formula_ == nullptr; }
  [[nodiscard]] bool uses_temperature() const { return uses_temperature_; }
  [[nodiscard]] bool uses_time() const { return uses_time_; }
  /// Throws InputError, naming the key and the sample, if the value is outside the range.
  [[nodiscard]] double at(const Sample& sample) const { return is_constant() ? constant_ : checked(sample); }
  /// May be NaN or infinite.
  [[nodiscard]] double unchecked(const Sample& sample) const;

 private:
  class Formula;
  [[nodiscard]] double checked(const Sample& sample) const;

  std::shared_ptr<Formula> formula_;
  double constant_ = 0;
  bool uses_temperature_ = false;
  bool uses_time_ = false;
  Variables variables_;
  Range range_;
  Location where_;
  std::string key_;
  std::string text_;
};

}  // namespace cleave
