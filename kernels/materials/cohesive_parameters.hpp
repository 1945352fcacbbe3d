#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace cleave {

/// What may differ from one facet to the next.
template <class Real>
struct BasicStrength {
  Real normal = 0;           // Pa
  Real shear = 0;            // Pa
  Real fracture_energy = 0;  // J/m^2
};
using FacetStrength = BasicStrength<double>;

/// What the facets of one `[[cohesive]]` entry share.
struct CohesiveLaw {
  int kind = 0;  // its place in law_catalog()
  double friction = 0;
  std::array<double, 4> parameters{};  // the values of that law's own keys, in their order
};

/// A number in the case file that only some laws take. It must be positive, and at least `minimum`.
struct LawKey {
  std::string_view name;
  std::optional<double> fallback;  // with none, an absent key reaches the law as 0 and the law picks a value
  double minimum = 0;
  /// If given, the key is a pair of numbers between 0 and 1, with this default, and fills two parameters.
  std::optional<std::array<double, 2>> shares;
};

struct LawDescription {
  std::string_view name;
  std::vector<LawKey> keys;
};

/// Every cohesive law; the first is the default.
const std::vector<LawDescription>& law_catalog();

/// The law that steps one which a case names: they differ where the linear law has keys of its own.
CohesiveLaw law_to_step(CohesiveLaw law);

/// The first slope of its softening, over that of the linear law with the same strength and energy.
double initial_steepness(const CohesiveLaw& law);

/// Whether the traction lies along the jump, given a shear strength equal to the normal one.
bool traction_follows_jump(const CohesiveLaw& law);

}  // namespace cleave
