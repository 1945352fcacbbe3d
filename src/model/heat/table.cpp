#include <fmt/format.h>

#include <algorithm>

#include "kernels/heat/fields.hpp"
#include "kernels/heat/surfaces.hpp"
#include "src/model/heat/parts.hpp"

namespace cleave {
namespace {

constexpr double kDefaultSteps = 100;
constexpr double kNeedlessSteps = 1e6;
constexpr double kNearZero = 1e-6;  // degrees

void read_steps(Draft& draft, const Entry& table, heat::Problem& heat) {
  if (!table.has("end")) {
    if (const auto step = table.find("step"))
      step->refuse("there is no end to step to", "Add end, or remove step for a steady field");
    return;
  }
  heat.end = table.find("end")->number(kPositive);
  const Entry entry = table.get_or("step", heat.end / kDefaultSteps);
  const double step = entry.number(kPositive);
  const double steps = std::round(heat.end / step);
  if (step > heat.end * (1 + 1e-9))
    entry.refuse(fmt::format("{:g} is longer than the end, {:g}", step, heat.end), "Use a shorter step");
  if (steps > kMaxSteps) {
    entry.refuse(fmt::format("it takes {:.10g} steps, over the limit of {}", steps, kMaxSteps),
                 "Use a longer step: any length is stable");
  }
  heat.steps = static_cast<Step>(steps);
  if (steps >= kNeedlessSteps) {
    draft.warn(entry, fmt::format("the heat takes {} steps, each of which solves a linear system. A step of any length "
                                  "is stable, so try {:.3g}, and halve it until the result settles",
                                  heat.steps, heat.end / 1000));
  }
  if (std::abs(steps * step - heat.end) > 1e-6 * heat.end) {
    draft.note(entry, fmt::format("{} steps of {:g} are taken, to finish at the end", heat.steps, heat.time_at(1)));
  }
}

void read_velocity(const Draft& draft, const Entry& entry, heat::Problem& heat) {
  const std::size_t count = draft.solid ? 3 : 2;
  const auto items = entry.value().is<Value::List>() ? entry.items() : std::vector<Entry>{};
  if (items.size() != count) {
    entry.refuse(fmt::format("{} is not a list of {} values", entry.shown(), draft.solid ? "three" : "two"),
                 draft.solid ? "On a solid, write it as [1, 0, 0]" : "Write it as [1, 0]");
  }
  for (std::size_t axis = 0; axis < count; ++axis)
    heat.velocity[axis] = read_coefficient(items[axis], Variables::kPosition);
}

void read_solver(const Entry& table, heat::Problem& heat) {
  const Entry entry = table.get_or("solver", std::string("auto"));
  if (entry.is_word("relaxation")) entry.refuse("relaxation solves only for equilibrium", R"(Use "auto")");
  const std::string name = entry.choice({algebra::kSolverNames.begin(), algebra::kSolverNames.end()});
  heat.solver =
      static_cast<algebra::SolverKind>(std::ranges::find(algebra::kSolverNames, name) - algebra::kSolverNames.begin());
  if (heat.has_convection() &&
      (heat.solver == algebra::SolverKind::kCg || heat.solver == algebra::SolverKind::kCholesky)) {
    entry.refuse(fmt::format("{} needs a symmetric matrix, and the velocity makes it unsymmetric", name),
                 R"(Use "auto", "bicgstab" or "gauss")");
  }
  heat.tolerance = table.get_or("tolerance", heat.tolerance)
                       .number({1e-15, 1e-3, "Use a fraction from 1e-15 to 1e-3, such as 1e-8"});
}

/// Evaluates every formula as the first step will, so that a bad value is found before the run begins.
void check_first_step(const Draft& draft, const Entry& table, const heat::Problem& heat) {
  const double time = heat.time_at(std::min(heat.steps, 1));
  std::vector<double> temperature = heat::starting_temperature(heat);
  heat::Surfaces surfaces(heat);
  surfaces.hold(time, temperature);
  surfaces.update(time, temperature);
  if (const SiteId site = heat.is_steady() ? surfaces.floating_site() : kNone; site != kNone) {
    const bool has_any = surfaces.range()[0] <= surfaces.range()[1];
    table.refuse(has_any ? fmt::format("the piece with the node at {} has no temperature and no film, so its steady "
                                       "temperature is not determined",
                                       draft.place(heat.points[site]))
                         : "no boundary gives a temperature or a film, so the steady temperature is not determined",
                 "Add a [[boundary]] with one, or give end and step to follow the heat in time");
  }
  for (const heat::Field field : heat::kFields) {
    if (!heat::field_is_formula(heat, field)) continue;
    for (const heat::Cells& cells : heat.cells) heat::sample_field(heat, cells, field, {time, temperature, {}});
  }
}

/// The held and ambient temperatures at t = 0, or else at the first time that there are any.
std::vector<double> first_given_temperatures(const heat::Problem& heat) {
  std::vector<double> given;
  double first = heat.end;
  for (const heat::Boundary& boundary : heat.boundaries) {
    const double begin = boundary.drive.begin;
    if (begin > first || (boundary.held.empty() && boundary.film.is_zero())) continue;
    if (begin < first) given.clear();
    first = begin;
    const double amplitude = heat::amplitude_of(boundary, begin);
    for (const auto& held : boundary.held) given.push_back(amplitude * held.value);
    for (const heat::Face& face : boundary.faces) {
      for (const heat::FacePoint& point : heat::face_points(heat, face))
        given.push_back(amplitude * boundary.ambient.at({point.position, point.normal}));
    }
  }
  return given;
}

/// Temperatures that start from zero may be meant as rises, but hardly if a boundary starts elsewhere.
void advise_on_default_initial(Draft& draft, const Entry& table, const heat::Problem& heat) {
  const std::vector<double> given = first_given_temperatures(heat);
  if (std::ranges::all_of(given, [](double temperature) { return std::abs(temperature) < kNearZero; })) return;
  const auto [low, high] = std::ranges::minmax(given);
  const std::string range = low == high ? fmt::format("{:g}", low) : fmt::format("{:g} to {:g}", low, high);
  if (draft.is_strained_by_heat()) {
    draft.warn(table, fmt::format("it gives no initial, so the body is free of stress at a temperature of 0, and its "
                                  "boundaries at {} strain it. Set initial to the stress-free temperature, even if "
                                  "that is 0",
                                  range));
  } else if (!heat.is_steady() && (low > 0 || high < 0)) {
    draft.note(table, fmt::format("it gives no initial, so the body starts at 0, with its boundaries at {}", range));
  }
}

void advise_on_heat(Draft& draft, const Entry& table, const heat::Problem& heat) {
  if (std::ranges::count(draft.problem.facet_to_law, kNotch) > 0) {
    draft.note(table, "heat crosses a notch, as it does a crack. For a gap that insulates, leave a slit in the mesh");
  }
  const auto [low, high] = std::ranges::minmax(heat.initial);
  if (!heat.is_steady() && heat.boundaries.empty() && heat.source.is_zero() && low == high) {
    draft.warn(table,
               "nothing heats or cools the body. Add a source, or a [[boundary]] with a temperature, flux or film");
  }
  if (draft.model.stages.mechanics()) return;
  if (!draft.solid) {
    draft.model.advice.nodes = std::ssize(heat.points);
    draft.model.advice.pieces = label_pieces(draft.problem.facets).count;
  }
  if (draft.model.advice.pieces > 1) {
    draft.warn(*draft.root.find("mesh"),
               fmt::format("the mesh has {} pieces, and heat passes between them only at nodes that they share",
                           draft.model.advice.pieces));
  }
  constexpr const char* kNoMechanics = "it has no effect on heat alone. Add [time] or [static] for mechanics";
  if (draft.problem.gravity != Vec3{}) draft.warn(*draft.root.find("model")->find("gravity"), kNoMechanics);
  for (const char* name : {"cohesive", "obstacle", "initial", "model"}) {
    const auto unused = draft.root.find(name);
    if (!unused || (name == std::string_view("model") && !draft.solid)) continue;
    draft.warn(*unused, kNoMechanics);
  }
}

}  // namespace

heat::Coefficient read_coefficient(const Entry& entry, Variables variables, const Range& range) {
  const Expression expression(entry, variables, range);
  if (expression.is_constant()) return {expression.at({})};
  const auto formula = [expression](const heat::Point& point) {
    Sample sample = sample_at(point.position, point.normal);
    sample.time = point.time;
    sample.temperature = point.temperature;
    return expression.at(sample);
  };
  return {0, formula, expression.uses_temperature(), expression.uses_time()};
}

void read_heat_table(Draft& draft) {
  const auto table = draft.root.find("heat");
  if (!table) {
    for (const Entry& boundary : draft.root.tables("boundary")) {
      for (const char* key : {"temperature", "flux", "film"}) {
        if (const auto entry = boundary.find(key))
          entry->refuse("it has no effect, since the case has no [heat]", "Add [heat], or remove the key");
      }
    }
    return;
  }
  if (const auto gauges = draft.root.tables("gauge"); !gauges.empty() && !draft.model.stages.mechanics())
    gauges.front().refuse("nothing moves in a case of [heat] alone", "Add [static] or [time], or remove the gauge");
  heat::Problem& heat = draft.model.heat.emplace();
  read_steps(draft, *table, heat);
  if (!draft.model.stages.time) draft.end_time = heat.end;
  heat.source = read_coefficient(table->get_or("source", 0.0), Variables::kSource);
  if (heat.is_steady() && heat.source.uses_time) {
    table->find("source")->refuse("it depends on t, and the heat is steady",
                                  "Add end and step; or, for the temperature, write T");
  }
  if (const auto velocity = table->find("velocity")) read_velocity(draft, *velocity, heat);
  heat.supg = table->get_or("supg", true).flag();
  read_solver(*table, heat);
  heat.repeatable = draft.model.stages.time;
}

void place_heat(Draft& draft) {
  if (!draft.model.heat) return;
  heat::Problem& heat = *draft.model.heat;
  const Entry table = *draft.root.find("heat");
  draft.solid ? place_heat_on_solid(draft, heat) : place_heat_on_plane(draft, heat);
  const bool has_initial = table.has("initial");
  const Expression initial(table.get_or("initial", 0.0), Variables::kPosition);
  heat.initial.reserve(heat.points.size());
  for (const Vec3& point : heat.points) heat.initial.push_back(initial.at(sample_at(point)));
  read_heat_boundaries(draft, heat);
  check_first_step(draft, table, heat);
  if (!has_initial) advise_on_default_initial(draft, table, heat);
  advise_on_heat(draft, table, heat);
}

}  // namespace cleave
