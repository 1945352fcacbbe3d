#include <fmt/format.h>

#include <cmath>

#include "src/model/draft.hpp"

#include "kernels/solids/stable_step.hpp"

namespace cleave {
namespace {

/// The share of the stable step that "auto" takes. The rest is for stiffening in finite strain.
constexpr double kAutomaticShare = 0.8;

double find_stable_step(Draft& draft, const Entry& table) {
  draft.model.advice.stable =
      draft.problem.is_solid() ? solids::stable_step(draft.problem) : stable_step(draft.problem);
  if (!kPositive.holds(draft.model.advice.stable.step)) {
    table.refuse("the mesh and materials give no usable time step", "Check their units");
  }
  return draft.model.advice.stable.step;
}

void scale_mass(Draft& draft, const Entry& entry) {
  Problem& problem = draft.problem;
  std::vector<double> densities = (problem.is_solid() ? solids::densities_for_step : densities_for_step)(
      problem, entry.number(kPositive) / kAutomaticShare);
  double mass = 0, added = 0;
  std::int64_t heavier = 0;
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    const double density = problem.constants_of(element).density;
    mass += density * size_of(problem, element);
    added += (densities[element] - density) * size_of(problem, element);
    heavier += densities[element] > density ? 1 : 0;
  }
  if (heavier == 0) {
    draft.note(entry, "it adds no mass, since the automatic step is longer");
    return;
  }
  if (!kAnyNumber.holds(added / mass)) entry.refuse("it would add more mass than can be counted", "Check its unit");
  problem.scaled_density = std::move(densities);
  draft.model.added_mass = added / mass;
  draft.note(entry, fmt::format("it adds {:.3g}% to the body's mass, in {} of its {} elements", 100 * added / mass,
                                heavier, problem.element_count()));
}

double read_step(const Draft& draft, const Entry& entry) {
  const StableStep& stable = draft.model.advice.stable;
  if (entry.is_word("auto")) {
    entry.value().content = std::string("auto");
    return kAutomaticShare * stable.step;
  }
  const double step = entry.number({kPositive.low, kPositive.high, "Use a positive number, or \"auto\""});
  if (step <= stable.step) return step;
  entry.refuse(fmt::format("{:g} is above the stable step, {:.5g}, which element {} at {} sets", step, stable.step,
                           stable.element, draft.place(centroid_of(draft.problem, stable.element))),
               fmt::format("Use \"auto\", or a step such as {:.2g}", kAutomaticShare * stable.step));
}

/// From a count of intervals, or from the interval itself. A count of 0 gives 0.
double read_interval(const Draft& draft, const Entry& table, std::string_view count_key, std::string_view interval_key,
                     std::int64_t least, std::int64_t fallback) {
  if (table.one_of({count_key, interval_key}) == interval_key) return table.find(interval_key)->number(kPositive);
  const auto count = table.get_or(count_key, fallback).integer(least, kMaxSteps);
  if (count == 0) return 0;
  return draft.end_time > 0 ? draft.end_time / static_cast<double>(count) : 1;  // with no clock there is one output
}

}  // namespace

void read_model_table(Draft& draft) {
  Problem& problem = draft.problem;
  const Entry table = draft.root.get_or("model", Value::Table{});
  if (!problem.is_solid()) {
    const bool is_strain = table.get_or("plane", std::string("strain")).choice({"strain", "stress"}) == "strain";
    problem.plane = is_strain ? Plane::kStrain : Plane::kStress;
    draft.thickness_given = table.has("thickness");
    problem.thickness = table.get_or("thickness", 1.0).number(kPositive);
  }
  const bool is_finite = table.get_or("kinematics", std::string("finite")).choice({"finite", "small"}) == "finite";
  problem.kinematics = is_finite ? Kinematics::kFinite : Kinematics::kSmall;
  problem.gravity = draft.vector_or_zero(table, "gravity");
  problem.damping = table.get_or("damping", 0.0).number(kNotNegative);
  // These have no default in the resolved case, so that earlier checkpoints still fit it.
  if (const auto entry = table.find("local_damping"))
    problem.local_damping = entry->number({0, 1 - 1e-9, "Use a share from 0 to below 1, such as 0.7"});
  if (const auto entry = table.find("bulk_viscosity")) {
    const auto [linear, quadratic] = entry->pair("[0.06, 1.5]");
    const Range range{0, 10, "Use a number from 0 to 10. The usual pair is [0.06, 1.5]"};
    problem.viscosity = {linear.number(range), quadratic.number(range)};
  }
  if (const auto entry = table.find("cohesive_step");
      entry && entry->choice({"damped", "conserving"}) == "conserving") {
    if (problem.is_solid())
      entry->refuse("a solid cannot take the conserving step", R"(Use "damped", or remove this key)");
    problem.cohesive_step = CohesiveStep::kConserving;
  }
  const Entry contact = table.get_or("contact", std::string(is_finite ? "all" : "crack_faces"));
  problem.contact.is_general = contact.choice({"all", "crack_faces"}) == "all";
}

void read_time(Draft& draft) {
  const Stages stages = draft.model.stages;
  if (!stages.time && stages.statics) {
    // The equilibrium's stresses and reactions are measured in a step that is then thrown away.
    draft.problem.time_step = kAutomaticShare * find_stable_step(draft, *draft.root.find("static"));
  }
  if (!stages.time && (stages.heat || stages.statics)) return;
  if (!stages.time) {
    draft.root.refuse("the case has no [time], [static] or [heat]",
                      "Add [time], with the time at which to end, or another of them");
  }
  Problem& problem = draft.problem;
  const Entry table = *draft.root.find("time");
  const Entry end = table.require("end", "24e-6");
  draft.end_time = end.number(kPositive);

  if (const auto entry = table.find("least_step")) scale_mass(draft, *entry);
  find_stable_step(draft, table);
  problem.time_step = read_step(draft, table.get_or("step", std::string("auto")));
  const double steps = std::round(draft.end_time / problem.time_step);
  if (steps < 1) {
    end.refuse(fmt::format("{:g} is less than one step of {:g}", draft.end_time, problem.time_step),
               "Use a later end, and check that the mesh and the materials have the same units");
  }
  if (steps > kMaxSteps) {
    const ElementId limiting = draft.model.advice.stable.element;
    end.refuse(
        fmt::format("it takes {:.10g} steps of {:g}, over the limit of {}. The stable step is that of element {} "
                    "at {}",
                    steps, problem.time_step, kMaxSteps, limiting, draft.place(centroid_of(problem, limiting))),
        "Use an earlier end, and check that the mesh and the materials have the same units");
  }
  draft.model.steps = static_cast<Step>(steps);
  problem.check_every = static_cast<int>(table.get_or("check_every", std::int64_t{1}).integer(1, kMaxSteps));
  if (problem.damping * problem.time_step > 1) {
    draft.root.find("model")->find("damping")->refuse(
        "it would stop all motion within one step",
        fmt::format("Damping is a rate, in 1/time; use one well below {:.3g}", 1 / problem.time_step));
  }
}

void read_output(Draft& draft) {
  const Entry table = draft.root.get_or("output", Value::Table{});
  OutputPlan& plan = draft.model.output;
  plan.frame_interval = read_interval(draft, table, "frames", "frame_interval", 0, 50);
  plan.history_interval = read_interval(draft, table, "history", "history_interval", 1, 500);
  plan.checkpoint_every = static_cast<Step>(table.get_or("checkpoint_every", std::int64_t{0}).integer(0, kMaxSteps));
}

}  // namespace cleave
