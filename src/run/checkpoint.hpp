#pragma once

#include <string>
#include <string_view>

#include "outputs/byte_sink.hpp"
#include "src/results/overlap_watch.hpp"
#include "src/results/peak_watch.hpp"
#include "src/run/simulation.hpp"

namespace cleave {

/// What a result folder holds of the steps before a checkpoint.
struct FolderRecord {
  double frame_interval = 0;
  std::int64_t frames = 0;
  std::int64_t history_rows = 0;
  OverlapWatch overlap;  // of those frames
  PeakWatch peaks;
};

struct Checkpoint {
  FolderRecord folder;
  SavedSimulation simulation;  // without its stages' seconds
};

/// Gives `sink` one piece after another, so that a large one is never in memory twice. The format is in
/// docs/checkpoints.md. Ranks all call it with their shares, and only the first one's `sink` is used, mostly by another
/// thread.
void encode_checkpoint(const Model& model, Checkpoint checkpoint, const ByteSink& sink);

/// Throws InputError, naming `file`, if the bytes are damaged, or if `model` differs from the case that they were
/// written for in anything but a later end.
Checkpoint decode_checkpoint(std::string_view bytes, const Model& model, const std::string& file);

/// A resumed run keeps the defaults that it started with. Where the case leaves out a key whose default has changed
/// since the checkpoint in `folder` was written, this fills in the old one.
void keep_first_defaults(CaseSource& source, const std::filesystem::path& folder);

}  // namespace cleave
