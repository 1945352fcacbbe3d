#include "src/run/sweep/study.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/input/text.hpp"

namespace cleave::sweeps {
namespace {

bool overrides_frames(const Value& value) {
  if (value.name == "frames" || value.name == "frame_interval") return value.is_override();
  return std::ranges::any_of(value.items, overrides_frames);
}

bool asks_for_frames(const Value& root) {
  return std::ranges::any_of(root.items,
                             [](const Value& item) { return item.name == "output" && overrides_frames(item); });
}

void check_variations(const std::vector<Variation>& variations) {
  if (variations.empty()) {
    throw InputError({}, "", "a sweep needs a key to vary", "Add one, as in --vary seed=1..8, or use 'cleave run'");
  }
  double runs = 1;
  for (auto variation = variations.begin(); variation != variations.end(); ++variation) {
    const std::string& key = variation->key;
    if (key.empty() || key.find('=') != std::string::npos)
      throw InputError({kVaryFlag}, "", in_quotes(key) + " is not a key", "Write one such as seed or time.end");
    if (variation->values.empty()) throw InputError({kVaryFlag}, key, "the list is empty", "Give at least one value");
    for (auto earlier = variations.begin(); earlier != variation; ++earlier) {
      if (!keys_overlap(earlier->key, key) || !earlier->meshes.empty() || !variation->meshes.empty()) continue;
      throw InputError({kVaryFlag}, key,
                       earlier->key == key ? "it is varied twice" : "it is varied twice, also as " + earlier->key,
                       "Give all its values in one list");
    }
    for (const std::string& value : variation->values) static_cast<void>(varied_value(value));
    runs *= static_cast<double>(variation->values.size());
  }
  if (runs > kMostSweepRuns) {
    throw InputError({kVaryFlag}, "", fmt::format("that makes {:g} runs, over the limit of {}", runs, kMostSweepRuns),
                     "Every combination is run, so give fewer values or vary fewer keys");
  }
}

}  // namespace

Study::Study(const CaseSource& base, const std::vector<Variation>& variations)
    : base_(base), variations_(variations), strides_(variations.size()) {
  check_variations(variations);
  for (std::size_t k = variations.size(); k-- > 0;) {
    strides_[k] = runs_;
    runs_ *= variations[k].values.size();
  }
}

std::vector<std::string> Study::values(std::size_t run) const {
  std::vector<std::string> values(variations_.size());
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = variations_[k].values[choice(run, k)];
  return values;
}

std::string Study::name(std::size_t run) const { return fmt::format("{:0{}}", run, runs_ > 10'000 ? 5 : 4); }

std::string Study::label(std::size_t run) const {
  std::vector<std::string> settings = values(run);
  for (std::size_t k = 0; k < settings.size(); ++k) settings[k] = variations_[k].key + '=' + settings[k];
  return fmt::format("run {} ({})", name(run), fmt::join(settings, ", "));
}

std::vector<std::size_t> Study::sample(std::size_t count) const {
  std::vector<std::size_t> runs;
  for (std::size_t pick = 0; pick < count; ++pick) {
    std::size_t run = 0;
    for (std::size_t k = 0; k < variations_.size(); ++k) {
      const std::size_t size = variations_[k].values.size();
      run += strides_[k] * (size > count ? pick * (size - 1) / (count - 1) : pick % size);
    }
    if (std::ranges::find(runs, run) == runs.end()) runs.push_back(run);
  }
  return runs;
}

bool Study::base_asks_for_frames() const { return asks_for_frames(base_.root); }

CaseSource Study::source(std::size_t run) const {
  CaseSource source = base_;
  for (std::size_t k = 0; k < variations_.size(); ++k) {
    const auto& [key, values, meshes] = variations_[k];
    if (meshes.empty()) {
      apply_override(source.root, key + '=' + values[choice(run, k)]);
    } else {
      source.mesh = meshes[choice(run, k)];
    }
  }
  if (!asks_for_frames(source.root)) apply_override(source.root, "output.frames=0");
  return source;
}

std::string Study::blame(const std::string& message) const {
  const std::string flag = fmt::format("{}: ", kOverrideFlag);
  if (!message.starts_with(flag)) return message;
  const std::string key = message.substr(flag.size(), message.find(':', flag.size()) - flag.size());
  const auto is_about = [&](const Variation& variation) { return keys_overlap(variation.key, key); };
  return std::ranges::any_of(variations_, is_about) ? kVaryFlag + message.substr(kOverrideFlag.size()) : message;
}

}  // namespace cleave::sweeps
