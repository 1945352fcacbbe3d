#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "topology/core/ids.hpp"
#include "topology/core/vec2.hpp"

namespace cleave {

using BulkParameters = std::array<double, 9>;

/// What a material adds to its elastic constants.
struct BulkLaw {
  int kind = kNone;             // its place in bulk_catalog(), or kNone for Hooke's law alone
  BulkParameters parameters{};  // the values of that law's own keys, in their order, after BulkDescription::prepare
  std::vector<Vec2> curve;      // if a key was given as a list of points
};

/// Von Neumann and Richtmyer's pressure against fast compression, with Landshoff's linear term.
struct BulkViscosity {
  double linear = 0, quadratic = 0;

  [[nodiscard]] CLEAVE_HD bool is_on() const { return linear > 0 || quadratic > 0; }

  /// In an element of that length, whose volume falls at that rate.
  [[nodiscard]] CLEAVE_HD double stress(double density, double wave_speed, double length, double volume_rate) const {
    return density * length * volume_rate * (linear * wave_speed - quadratic * length * volume_rate);
  }
};

/// A number in the case file that only one law takes.
struct BulkKey {
  std::string_view name;           // "table.key" lies in an inline table
  std::optional<double> fallback;  // with none it is required
  double low, high;
  const char* cure;        // for a value outside those two
  bool is_stress = false;  // so that its unit can be checked against the modulus
  bool takes_curve = false;
};

/// Why some keys of a law do not fit together.
struct BulkObjection {
  std::string_view key, cause, cure;
};

struct BulkDescription {
  std::string_view name;
  std::string_view table;  // if not empty: this form of the law is chosen by giving that inline table
  std::vector<BulkKey> keys;
  std::optional<BulkObjection> (*prepare)(BulkLaw&) = nullptr;  // checks the keys, and derives constants from them
  bool yields = false;        // else it is elastic, and differs from Hooke's law only in finite kinematics
  bool heats = false;         // it keeps a temperature of its own
  bool keeps_volume = false;  // the catalog sets it, for a VolumeKeepingLaw
};

/// Every law but Hooke's.
const std::vector<BulkDescription>& bulk_catalog();

}  // namespace cleave
