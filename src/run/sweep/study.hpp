#pragma once

#include "src/input/case_source.hpp"
#include "src/run/sweep/variation.hpp"

namespace cleave::sweeps {

/// Every combination of some variations of a case. Runs count from 0, and the last key changes fastest.
class Study {
 public:
  /// Both must outlive it. Throws InputError if the variations make no sense for any case.
  Study(const CaseSource& base, const std::vector<Variation>& variations);

  [[nodiscard]] const CaseSource& base() const { return base_; }
  [[nodiscard]] const std::vector<Variation>& variations() const { return variations_; }
  [[nodiscard]] std::size_t runs() const { return runs_; }

  /// Which of a variation's values a run has.
  [[nodiscard]] std::size_t choice(std::size_t run, std::size_t variation) const {
    return run / strides_[variation] % variations_[variation].values.size();
  }
  /// The run that differs from this one only in having that variation's first value.
  [[nodiscard]] std::size_t with_first_value(std::size_t run, std::size_t variation) const {
    return run - choice(run, variation) * strides_[variation];
  }
  [[nodiscard]] std::vector<std::string> values(std::size_t run) const;
  /// "0007", which also names its folder.
  [[nodiscard]] std::string name(std::size_t run) const;
  /// "run 0007 (seed=8)".
  [[nodiscard]] std::string label(std::size_t run) const;
  /// Up to `count` runs that between them have as many of the values as they can. The first is run 0.
  [[nodiscard]] std::vector<std::size_t> sample(std::size_t count) const;

  /// Whether an override of the case sets its frames. Those that its file sets are left out.
  [[nodiscard]] bool base_asks_for_frames() const;
  /// Throws InputError.
  [[nodiscard]] CaseSource source(std::size_t run) const;
  /// An error's message, with --vary for --set if it is about a varied key.
  [[nodiscard]] std::string blame(const std::string& message) const;

 private:
  const CaseSource& base_;
  const std::vector<Variation>& variations_;
  std::vector<std::size_t> strides_;
  std::size_t runs_ = 1;
};

}  // namespace cleave::sweeps
