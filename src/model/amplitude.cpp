#include "src/model/amplitude.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/input/expression.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

void read_window(const Entry& during, Drive& drive) {
  if (during.value().is<std::string>()) {
    if (during.choice({"time", "static"}) == "static") drive.end = 0;
    return;
  }
  const auto [begin, end] = during.pair("[0, 1e-6]");
  drive.begin = begin.number(kNotNegative);
  drive.end = end.number({0, std::numeric_limits<double>::infinity(), "Use a positive time, or inf"});
  if (drive.end <= drive.begin) during.refuse("it does not end after it begins", "Write it as [begin, end]");
}

/// Straight lines between the points, and level before the first and after the last.
std::function<double(double)> tabulated(const Entry& entry) {
  std::vector<double> times, values;
  for (const Entry& point : entry.items()) {
    const auto [time, value] = point.pair("[[0, 0], [1e-6, 1]], a list of [time, value] pairs");
    if (!times.empty() && time.number() <= times.back()) {
      time.refuse(fmt::format("time {:g} does not come after {:g}", time.number(), times.back()),
                  "List the points by rising time; for a jump, use two close times");
    }
    times.push_back(time.number());
    values.push_back(value.number());
  }
  if (times.empty()) entry.refuse("the list is empty", "Write it as [[0, 0], [1e-6, 1]]");
  return [times, values](double time) {
    if (time <= times.front()) return values.front();
    if (time >= times.back()) return values.back();
    const auto k = std::ranges::upper_bound(times, time) - times.begin();
    return values[k - 1] + (values[k] - values[k - 1]) * ((time - times[k - 1]) / (times[k] - times[k - 1]));
  };
}

std::function<double(double)> formula(StageClock clock, const Entry& entry, const Drive& window) {
  const Expression expression(entry, Variables::kTime);
  const double step = clock.step;
  const double first = window.begin;
  const double last = larger(first, smaller(window.end, clock.end));
  if (first <= clock.end && !expression.is_constant()) {
    // At every half step, or at evenly spread times if the run is long.
    const int samples =
        static_cast<int>(last > first ? std::clamp(2 * (last - first) / step + 0.5, 1.0, 100'000.0) : 1);
    for (int k = 0; k <= samples; ++k) {
      static_cast<void>(expression.at({.time = smaller(last, first + (last - first) * k / samples)}));
    }
  }
  return [expression, first, last, about = entry.remark("the amplitude has no finite value")](double time) {
    const double value = expression.unchecked({.time = time});
    if (kAnyNumber.holds(value)) return value;
    if (time >= first && time <= last) {
      throw RunError(about, fmt::format("Change it so that it has one at t = {:g}", time));
    }
    const double nearest = expression.unchecked({.time = std::clamp(time, first, last)});
    return kAnyNumber.holds(nearest) ? nearest : 0;
  };
}

/// Whether a constant or a table is zero for as long as it applies. Of a formula, only samples can be known.
bool is_zero_throughout(const Entry& amplitude, const Drive& drive, double end) {
  const double last = smaller(drive.end, end);
  if (drive.amplitude(drive.begin) != 0 || drive.amplitude(last) != 0) return false;
  if (!amplitude.value().is<Value::List>()) return Expression(amplitude, Variables::kTime).is_constant();
  return std::ranges::all_of(amplitude.items(), [&](const Entry& point) {
    return drive.amplitude(std::clamp(point.items()[0].number(), drive.begin, last)) == 0;
  });
}

/// A drive is felt only at the steps, so a pulse between two of them would vanish without a word.
void warn_if_steps_miss_it(StageClock clock, const Entry& table, const Drive& drive,
                           std::vector<std::string>& warnings) {
  constexpr int kFewestSteps = 4;
  constexpr int kMostScanned = 100'000;
  const auto amplitude = table.find("amplitude");
  if (amplitude && is_zero_throughout(*amplitude, drive, clock.end)) {
    warnings.push_back(
        table.remark("its value does not act before time.end, since the amplitude is 0 until then. Change the "
                     "amplitude, or end later"));
    return;
  }
  const double dt = clock.step;
  const double first = std::ceil(drive.begin / dt - 0.5);
  const double last = smaller(std::ceil(drive.end / dt - 0.5) - 1, std::round(clock.end / dt));
  if (clock.end < 2 * kFewestSteps * dt) return;
  int felt = 0;
  for (int k = 0; first + k <= last && felt < kFewestSteps; ++k) {
    if (k > kMostScanned) return;
    felt += !drive.amplitude || drive.amplitude((first + k) * dt) != 0 ? 1 : 0;
  }
  if (felt == kFewestSteps) return;
  if (felt == 0 && last - first >= kFewestSteps && amplitude && !amplitude->value().is<Value::List>()) {
    warnings.push_back(table.remark(
        fmt::format("its value does not act before time.end, since the amplitude is 0 at every step of {:.3g}. Change "
                    "the amplitude, or end later; a pulse between two steps needs a smaller time.step",
                    dt)));
    return;
  }
  warnings.push_back(
      table.remark(fmt::format("it acts in only {} steps of {:.3g}, too few to give it its impulse. Use a smaller "
                               "time.step, or a longer pulse",
                               felt, dt)));
}

}  // namespace

Drive read_drive(const Entry& table, StageClock clock, std::vector<std::string>& warnings) {
  Drive drive;
  if (const auto during = table.find("during")) {
    read_window(*during, drive);
    if (drive.begin > 0 && drive.begin >= clock.end)
      warnings.push_back(during->remark("the run ends before this boundary begins to act"));
  }
  if (const auto amplitude = table.find("amplitude")) {
    drive.amplitude = amplitude->value().is<Value::List>() ? tabulated(*amplitude) : formula(clock, *amplitude, drive);
  }
  if (drive.begin < smaller(drive.end, clock.end)) warn_if_steps_miss_it(clock, table, drive, warnings);
  return drive;
}

std::optional<double> static_amplitude(const Draft& draft, const Entry& table, const Drive& drive) {
  const Stages stages = draft.model.stages;
  const auto during = table.find("during");
  const auto is_during = [&](const char* stage) { return during && during->is_word(stage); };
  if ((is_during("static") && !stages.statics) || (is_during("time") && !stages.time)) {
    during->refuse(fmt::format("the case has no [{}], so this boundary would never act", during->text()),
                   "Add that table, or remove this key");
  }
  if (!stages.statics || is_during("time") || drive.begin > 0) return std::nullopt;
  return amplitude_at(drive, 0);
}

std::string amplitude_signature(const Entry& table) {
  const auto amplitude = table.find("amplitude");
  if (!amplitude) return "1.0";
  return replace_all(lowercased(inline_toml(amplitude->value())), " ", "");
}

}  // namespace cleave
