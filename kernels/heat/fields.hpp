#pragma once

#include "kernels/heat/system.hpp"

namespace cleave::heat {

/// The state in which coefficients are evaluated. Both lists have a value for each site.
struct Moment {
  double time = 0;
  std::span<const double> temperature;
  std::span<const double> previous;  // a step ago; empty if steady
};

bool field_is_formula(const Problem& problem, Field field);
bool field_uses_temperature(const Problem& problem, Field field);

/// A field's values, as System::set_field takes them. The capacity is taken at the middle of the step's change of
/// temperature, so that the heat stored is exact if it is linear in T.
std::vector<double> sample_field(const Problem& problem, const Cells& cells, Field field, const Moment& moment);

/// Where a Picard iteration or a linear solver starts. The initial field says nothing of a steady one, so that starts
/// from the mean of the temperatures that its boundaries give.
std::vector<double> starting_temperature(const Problem& problem);

}  // namespace cleave::heat
