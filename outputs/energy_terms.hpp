#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "outputs/snapshot.hpp"

namespace cleave {

struct EnergyTerm {
  const char* name;
  double Energy::*value;
};

/// The ledger as every file names and orders it.
inline constexpr std::array<EnergyTerm, 12> kEnergyTerms{{
    {"initial", &Energy::initial},
    {"external", &Energy::external},
    {"strain", &Energy::strain},
    {"kinetic", &Energy::kinetic},
    {"fracture", &Energy::fracture},
    {"cohesive", &Energy::cohesive},
    {"contact", &Energy::contact},
    {"friction", &Energy::friction},
    {"damping", &Energy::damping},
    {"thermal", &Energy::thermal},
    {"numerical", &Energy::numerical},
    {"error", &Energy::error},
}};

/// Terms that only some cases have. A history has them at the end of its rows, and only if its case does.
inline constexpr std::array<EnergyTerm, 4> kExtraEnergyTerms{{
    {"plastic", &Energy::plastic},
    {"viscous", &Energy::viscous},
    {"absorbed", &Energy::absorbed},
    {"local_damping", &Energy::local_damping},
}};

inline constexpr auto kAllEnergyTerms = [] {
  std::array<EnergyTerm, kEnergyTerms.size() + kExtraEnergyTerms.size()> all{};
  std::ranges::copy(kExtraEnergyTerms, std::ranges::copy(kEnergyTerms, all.begin()).out);
  return all;
}();

/// Those of kExtraEnergyTerms that are named, in its order.
inline std::vector<EnergyTerm> extra_energy_terms(std::span<const std::string> names) {
  std::vector<EnergyTerm> terms;
  for (const EnergyTerm& term : kExtraEnergyTerms) {
    if (std::ranges::find(names, term.name) != names.end()) terms.push_back(term);
  }
  return terms;
}

}  // namespace cleave
