#include "src/model/amplitude.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "src/input/expression.hpp"
#include "src/input/text.hpp"
#include "src/input/time_series.hpp"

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

TimeSeries read_listed_points(const Entry& entry) {
  TimeSeries series;
  for (const Entry& point : entry.items()) {
    const auto [time, value] = point.pair("[[0, 0], [1e-6, 1]], a list of [time, value] pairs");
    const double when = time.number();
    series.add(when, value.number(), time.value().where, time.key());
  }
  if (series.times.empty()) entry.refuse("the list is empty", "Write it as [[0, 0], [1e-6, 1]]");
  return series;
}

/// Nothing for a formula.
std::optional<TimeSeries> read_points(const Entry& amplitude, InputFiles& files, std::vector<std::string>& warnings) {
  if (amplitude.value().is<Value::List>()) return read_listed_points(amplitude);
  if (!amplitude.value().is<Value::Table>()) return std::nullopt;
  for (const Value& item : amplitude.value().items) {
    if (item.name != "file")
      amplitude.find(item.name)->refuse("unknown key", R"(Write amplitude = { file = "pulse.csv" })");
  }
  return read_time_series(amplitude.require("file", R"("pulse.csv")"), files, warnings);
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
bool is_zero_throughout(const Entry& amplitude, const TimeSeries* points, const Drive& drive, double end) {
  const double last = smaller(drive.end, end);
  if (drive.amplitude(drive.begin) != 0 || drive.amplitude(last) != 0) return false;
  if (points == nullptr) return Expression(amplitude, Variables::kTime).is_constant();
  return std::ranges::all_of(points->times,
                             [&](double time) { return drive.amplitude(std::clamp(time, drive.begin, last)) == 0; });
}

/// A drive is felt only at the steps, so a pulse between two of them would vanish without a word.
void warn_if_steps_miss_it(StageClock clock, const Entry& table, const TimeSeries* points, const Drive& drive,
                           std::vector<std::string>& warnings) {
  constexpr int kFewestSteps = 4;
  constexpr int kMostScanned = 100'000;
  const auto amplitude = table.find("amplitude");
  if (amplitude && is_zero_throughout(*amplitude, points, drive, clock.end)) {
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
  if (felt == 0 && last - first >= kFewestSteps && amplitude && points == nullptr) {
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

Drive read_drive(const Entry& table, InputFiles& files, StageClock clock, std::vector<std::string>& warnings) {
  Drive drive;
  if (const auto during = table.find("during")) {
    read_window(*during, drive);
    if (drive.begin > 0 && drive.begin >= clock.end)
      warnings.push_back(during->remark("the run ends before this boundary begins to act"));
  }
  std::shared_ptr<const TimeSeries> points;  // a record can be long, and drives are copied
  if (const auto amplitude = table.find("amplitude")) {
    if (auto series = read_points(*amplitude, files, warnings)) {
      points = std::make_shared<const TimeSeries>(std::move(*series));
      drive.amplitude = [points](double time) { return points->at(time); };
    } else {
      drive.amplitude = formula(clock, *amplitude, drive);
    }
  }
  if (drive.begin < smaller(drive.end, clock.end)) warn_if_steps_miss_it(clock, table, points.get(), drive, warnings);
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
  if (amplitude->value().is<Value::Table>()) return inline_toml(amplitude->value());  // a file's name keeps its case
  return replace_all(lowercased(inline_toml(amplitude->value())), " ", "");
}

}  // namespace cleave
