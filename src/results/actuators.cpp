#include "src/results/actuators.hpp"

#include <algorithm>
#include <limits>

#include "src/model/amplitude.hpp"
#include "src/model/hollow.hpp"
#include "src/results/named_columns.hpp"

namespace cleave {
namespace {

class ActuatorFinder {
 public:
  ActuatorFinder(const Model& model, std::span<const HistoryRow> history)
      : history_(history), columns_(column_names(model)), is_solid_(model.problem.is_solid()) {}

  [[nodiscard]] Actuator of_support(const std::string& name, const Drive& drive, const BoundaryAction& action) const {
    Actuator actuator{name};
    actuator.prescribed = action.driven->is_displacement ? amplitudes(drive) : integrals(drive);
    if (!action.is_uniform) return actuator;
    const auto value = [&](int k) { return action.held[k].value_or(0); };
    const Vec3 motion{value(0), value(1), value(2)};
    const double sense = sense_of(actuator.prescribed);
    actuator.load = along(sense * motion, name + ".fx");
    for (std::size_t row = 0; row < history_.size(); ++row) {
      const bool is_held = acts(drive, history_[row].time);
      actuator.travel.push_back(is_held ? sense * norm(motion) * actuator.prescribed[row] : kUnknown);
    }
    return actuator;
  }

  [[nodiscard]] Actuator of_load(const std::string& name, const Drive& drive, const BoundaryAction& action) const {
    Actuator actuator{.name = name, .prescribed = amplitudes(drive)};
    if (norm(action.net_force) > 0.1 * action.gross_force)
      actuator.load = along(sense_of(actuator.prescribed) * action.net_force, name + ".fx");
    return actuator;
  }

  [[nodiscard]] Actuator of_obstacle(const std::string& name, const Obstacle& obstacle) const {
    const Vec3 direction = sense_of(along(obstacle.velocity, name + ".ux")) * obstacle.velocity;
    Actuator actuator{name, along(direction, name + ".fx"), along(direction, name + ".ux")};
    if (obstacle.mass == 0) actuator.prescribed = actuator.travel;
    return actuator;
  }

 private:
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  static bool acts(const Drive& drive, double time) { return time >= drive.begin && time <= drive.end; }
  static double level(const Drive& drive, double time) { return acts(drive, time) ? amplitude_at(drive, time) : 0; }

  /// The sign of the first that is not zero.
  static double sense_of(const std::vector<double>& values) {
    const auto first = std::ranges::find_if(values, [](double value) { return value != 0; });
    return first != values.end() && *first < 0 ? -1 : 1;
  }

  /// Of the vector whose x is in that column, and whose other components follow.
  [[nodiscard]] std::vector<double> along(Vec3 direction, const std::string& column) const {
    const auto x = std::ranges::find(columns_, column) - columns_.begin();
    std::vector<double> values;
    for (const HistoryRow& row : history_)
      values.push_back(dot(direction, {row.named.at(x), row.named.at(x + 1), is_solid_ ? row.named.at(x + 2) : 0}) /
                       norm(direction));
    return values;
  }

  [[nodiscard]] std::vector<double> amplitudes(const Drive& drive) const {
    std::vector<double> values;
    for (const HistoryRow& row : history_) values.push_back(level(drive, row.time));
    return values;
  }

  /// Of the amplitude over time, by the midpoint rule.
  [[nodiscard]] std::vector<double> integrals(const Drive& drive) const {
    constexpr int kPieces = 16;
    std::vector<double> values;
    double sum = 0;
    double start = 0;
    for (const HistoryRow& row : history_) {
      const double piece = (row.time - start) / kPieces;
      for (int k = 0; k < kPieces; ++k) sum += piece * level(drive, start + (k + 0.5) * piece);
      values.push_back(sum);
      start = row.time;
    }
    return values;
  }

  std::span<const HistoryRow> history_;
  std::vector<std::string> columns_;
  bool is_solid_;
};

}  // namespace

std::vector<Actuator> find_actuators(const Model& model, std::span<const HistoryRow> history, std::size_t most) {
  std::vector<Actuator> actuators;
  if (!model.stages.time) return actuators;
  const Problem& problem = model.problem;
  const ActuatorFinder finder(model, history);
  for (std::size_t k = 0; k < problem.obstacles.size() && actuators.size() < most; ++k) {
    if (problem.obstacles[k].velocity != Vec3{})
      actuators.push_back(finder.of_obstacle(model.obstacle_names[k], problem.obstacles[k]));
  }
  const std::vector<BoundaryAction> actions = loading_of(model).actions;
  for (std::size_t k = 0; k < actions.size() && actuators.size() < most; ++k) {
    if (problem.boundaries[k].end <= 0) continue;  // it belongs to the static stage
    if (actions[k].driven) {
      actuators.push_back(finder.of_support(model.boundary_names[k], problem.boundaries[k], actions[k]));
    } else if (actions[k].gross_force > 0) {
      actuators.push_back(finder.of_load(model.boundary_names[k], problem.boundaries[k], actions[k]));
    }
  }
  return actuators;
}

}  // namespace cleave
