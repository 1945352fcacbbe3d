#include "src/results/ledger.hpp"

#include <fmt/format.h>

namespace cleave {
namespace {

double created(const Energy& energy) { return -(energy.numerical + energy.contact + energy.friction); }

}  // namespace

double least_energy(const Problem& problem) {
  double stiffness = 0;
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    stiffness += problem.constants_of(element).young * size_of(problem, element);
  }
  return 1e-20 * stiffness * problem.thickness;
}

Energy Ledger::enter(const dynamics::Measurement& measurement, double least) {
  const auto& sums = measurement.sums;
  if (measurement.step == 0) {
    initial = sums[dynamics::kStrainSum] + sums[dynamics::kKineticSum];
    initial_gravity = sums[dynamics::kGravitySum];
  }
  Energy energy{
      .initial = initial,
      .external = sums[dynamics::kExternalSum] + sums[dynamics::kAddedExternalSum] +
                  (sums[dynamics::kGravitySum] - initial_gravity),
      .strain = sums[dynamics::kStrainSum],
      .kinetic = sums[dynamics::kKineticSum],
      .fracture = sums[dynamics::kFractureSum],
      .cohesive = sums[dynamics::kRecoverableSum],
      .contact = sums[dynamics::kContactSum],
      .friction = sums[dynamics::kFrictionSum],
      .damping = sums[dynamics::kDampingSum],
      .thermal = sums[dynamics::kThermalSum],
      .numerical = sums[dynamics::kCohesiveWorkSum] - sums[dynamics::kFractureSum] - sums[dynamics::kRecoverableSum],
      .plastic = sums[dynamics::kPlasticSum],
      .viscous = sums[dynamics::kViscousSum],
      .absorbed = sums[dynamics::kAbsorbedSum],
      .local_damping = sums[dynamics::kLocalDampingSum]};
  largest_external = std::max(largest_external, energy.external + energy.thermal);
  const double accounted = energy.strain + energy.kinetic + energy.fracture + energy.cohesive + energy.contact +
                           energy.friction + energy.damping + energy.numerical + energy.plastic + energy.viscous +
                           energy.absorbed + energy.local_damping;
  const double missing = initial + energy.external + energy.thermal - accounted;
  energy.error = missing / energy_put_in(least);
  return energy;
}

std::optional<std::string> Ledger::instability(const Energy& energy, double least, double step_share,
                                               CohesiveStep step) const {
  if (!std::isfinite(energy.error)) return "its energy is no longer a finite number";
  const double put_in = energy_put_in(least);
  // The conserved form of the kinetic energy can be negative in a stable run too, as after a sudden displacement or
  // load: but only by the strain energy of the fastest mode times step_share^2, or by what the ledger opened with.
  const double stable_deficit = step_share * step_share * energy.strain + positive_part(-initial);
  // Faces that rebound within a step lower it too, by what they then hold.
  const double kinetic = energy.kinetic + (step == CohesiveStep::kConserving ? positive_part(energy.cohesive) : 0);
  if (kinetic < -0.01 * put_in && kinetic < -1.001 * stable_deficit) {
    return fmt::format("its kinetic energy has fallen to {:.3g}, with {:.3g} put in", energy.kinetic, put_in);
  }
  if (created(energy) > 0.01 * put_in) {
    return fmt::format("its cracks and contacts have created an energy of {:.3g}, with {:.3g} put in", created(energy),
                       put_in);
  }
  if (std::abs(energy.error) > 0.1) return fmt::format("its energy balance is off by {:.3g}%", 100 * energy.error);
  return std::nullopt;
}

std::vector<std::string> Ledger::warnings(const std::vector<HistoryRow>& history, double least,
                                          const Problem& problem) const {
  Ledger then{initial, initial_gravity};
  double most_created = 0;
  double worst_error = 0;
  for (const HistoryRow& row : history) {
    then.largest_external = std::max(then.largest_external, row.energy.external + row.energy.thermal);
    most_created = std::max(most_created, created(row.energy) / then.energy_put_in(least));
    worst_error = std::max(worst_error, std::abs(row.energy.error));
  }
  const std::string cure = fmt::format("Repeat the run with time.step = {:.2g}{}, and compare.", problem.time_step / 4,
                                       problem.check_every > 1 ? " and time.check_every = 1" : "");
  std::vector<std::string> warnings;
  if (most_created > kMostCreated) {
    warnings.push_back(fmt::format(
        "cracks and contacts took less work than they spent, by up to {:.2g}% of the energy put in, so they open or "
        "close too fast for the step. {}",
        100 * most_created, cure));
  }
  if (problem.kinematics == Kinematics::kFinite && worst_error > kLargestFiniteError) {
    warnings.push_back(fmt::format(
        "the energy balance was off by up to {:.2g}%, so the step is too long for these strains or spins. {}",
        100 * worst_error, cure));
  } else if (problem.kinematics == Kinematics::kSmall && worst_error > kLargestSmallError) {
    warnings.push_back(fmt::format(
        "the energy balance was off by up to {:.2g} of the energy put in. In small strain that is round-off, as when "
        "displacements dwarf the deformation. Take any rigid motion out of the initial displacement.",
        worst_error));
  }
  if (conserves(problem) && problem.contact.is_general && !history.empty() && history.back().cracks.inserted > 0) {
    const double lost = history.back().energy.contact / then.energy_put_in(least);
    if (lost > kMostLostWhenConserving) {
      warnings.push_back(fmt::format(
          "contact took {:.2g}% of the energy put in, which the conserving step does not save. That step also lets "
          "fragments sink into each other a little, so a dense heap of them may carry under half the load that it "
          "does with the damped step. "
          R"(Repeat the run with model.cohesive_step = "damped", and compare.)",
          100 * lost));
    }
  }
  return warnings;
}

}  // namespace cleave
