#include "src/results/load_curves.hpp"

#include <algorithm>

#include "src/results/actuators.hpp"

namespace cleave {

std::vector<LoadCurve> load_curves(const Model& model, std::span<const HistoryRow> history) {
  constexpr std::size_t kMostActuators = 8;
  constexpr std::size_t kMostGauges = 4;
  std::vector<LoadCurve> curves;
  for (const Actuator& actuator : find_actuators(model, history, kMostActuators)) {
    if (std::ranges::all_of(actuator.load, [](double load) { return load == 0; })) continue;
    const auto add = [&](std::string against, const auto& motion_in_row) {
      LoadCurve curve{actuator.name, std::move(against)};
      for (std::size_t row = 0; row < history.size(); ++row)
        curve.points.push_back({motion_in_row(row), actuator.load[row]});
      curves.push_back(std::move(curve));
    };
    if (!actuator.travel.empty()) add("displacement", [&](std::size_t row) { return actuator.travel[row]; });
    for (std::size_t k = 0; k < std::min(model.gauges.size(), kMostGauges); ++k) {
      const std::size_t column = history.front().named.size() - 2 * (model.gauges.size() - k);
      add(model.gauges[k].name + ".opening", [&](std::size_t row) { return history[row].named[column]; });
    }
  }
  return curves;
}

}  // namespace cleave
