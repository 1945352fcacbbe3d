#pragma once

#include "src/model/draft.hpp"

namespace cleave {

/// The steps at which a stage feels a drive.
struct StageClock {
  double step = 0, end = 0;
};

/// A table's `amplitude` and `during`. The amplitude is checked over the time that it acts, and at any other time
/// it still gives a finite value, so that the solver may look a step back or ahead.
Drive read_drive(const Entry& table, InputFiles& files, StageClock clock, std::vector<std::string>& warnings);

/// On the clock of [time].
inline Drive read_drive(Draft& draft, const Entry& table) {
  return read_drive(table, draft.files, {draft.problem.time_step, draft.model.stages.time ? draft.end_time : 0},
                    draft.model.advice.warnings);
}

inline double amplitude_at(const Drive& drive, double time) { return drive.amplitude ? drive.amplitude(time) : 1; }

/// A boundary's amplitude in the static stage, if it acts there.
std::optional<double> static_amplitude(const Draft& draft, const Entry& table, const Drive& drive);

/// The same text for two tables whose amplitudes are written alike.
std::string amplitude_signature(const Entry& table);

}  // namespace cleave
