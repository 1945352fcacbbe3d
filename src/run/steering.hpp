#pragma once

#include <memory>

#include "src/model/model.hpp"

namespace cleave {

/// Lets a script replace the amplitudes of a model's boundaries and obstacles while it runs.
class Steering {
 public:
  /// Rewires the model's amplitudes, so it must come before any simulation of it. No bit changes until `set`.
  explicit Steering(Model& model);

  /// Gives the place of a name for `set`. Throws InputError if it has no amplitude of its own.
  [[nodiscard]] std::size_t find(const std::string& name) const;
  /// False if every value that the amplitude multiplies is zero, or has ceased to act by that time.
  [[nodiscard]] bool has_effect(std::size_t place, double time) const {
    return channels_[place].has_effect && time < channels_[place].end;
  }
  /// From that time on, which must not be earlier than the last.
  void set(std::size_t place, double time, double amplitude);

 private:
  struct Change {
    double time, amplitude;
  };
  struct Channel {
    std::string name;
    std::string groups{};  // a boundary's `on`, as typed
    double end = std::numeric_limits<double>::infinity();
    bool has_effect = false;
    std::optional<std::size_t> tied_to{};  // a boundary that drives one of its nodes too
    std::shared_ptr<std::vector<Change>> changes = std::make_shared<std::vector<Change>>();
  };

  [[nodiscard]] std::size_t find_by_group(const std::string& group) const;
  void find_ties(const Problem& problem);

  std::vector<Channel> channels_;  // the boundaries, and then the obstacles
};

}  // namespace cleave
