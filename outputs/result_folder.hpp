#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "outputs/byte_sink.hpp"
#include "outputs/csv.hpp"
#include "outputs/load_curve.hpp"
#include "outputs/snapshot.hpp"
#include "outputs/vtu.hpp"

namespace cleave {

/// The folder that one run writes to, locked for as long as this object lives. Calls block, and must not overlap.
/// A write that fails throws RunError, and leaves every file that was whole before it whole.
class ResultFolder {
 public:
  enum class Mode {
    kNew,        // an earlier run there is an error
    kOverwrite,  // an earlier run's files are removed, and no others
    kResume,     // nothing on disk changes until `rewind`, which must come before any write
  };

  /// Throws InputError if the folder cannot be written to, another run is using it, or results would replace files that
  /// cleave did not write.
  ResultFolder(const std::filesystem::path& path, Mode mode, HistoryColumns columns);
  ResultFolder(ResultFolder&&) noexcept;
  ResultFolder& operator=(ResultFolder&&) noexcept;
  ~ResultFolder();

  /// Writes case.toml.
  void write_case(std::string_view text);
  /// See FrameSeries::add.
  void add_frame(const Frame& frame, const Grid* bulk = nullptr);
  void add_history(std::span<const HistoryRow> rows);

  /// Writes summary.json, the tables of cracks and fragments, the pictures and report.html, whatever the run's status.
  /// `last` need not have been added, and may be empty. The time this takes is added to the seconds it reports.
  void finish(const Summary& summary, const Frame& last, std::span<const Fragment> fragments,
              std::span<const LoadCurve> load_curves = {});
  /// The same, but `await_fragments` may find those while the pictures are drawn, and `summarize` the summary once they
  /// are written. Until then another thread may still add history or commit a checkpoint.
  void finish(LastStage stage, const Frame& last, const std::function<std::span<const Fragment>()>& await_fragments,
              std::span<const LoadCurve> load_curves, const std::function<Summary()>& summarize);

  /// What each other rank calls meanwhile, with its part of the last frame.
  static void help_finish(LastStage stage, const Frame& part);

  /// Writes the next checkpoint beside the present one.
  void draft_checkpoint(const std::function<void(const ByteSink&)>& encode);
  /// Puts that in the present one's place in one step, once everything added so far is on the disk.
  void commit_checkpoint();
  /// Throws InputError if there is none.
  [[nodiscard]] std::string read_checkpoint() const;
  /// Turns the text of a history.csv that another program has saved back into our own spelling.
  using Respell = std::function<std::string(std::string_view text, const std::string& file)>;
  /// Keeps the first `frames` frames and `history_rows` rows, drops later ones and the files of `finish`, and returns
  /// the rows kept. Throws InputError, with nothing changed, if history.csv does not hold them.
  std::vector<HistoryRow> rewind(int frames, std::int64_t history_rows, const Respell& respell = {});

 private:
  struct Files;
  std::unique_ptr<Files> files_;
};

}  // namespace cleave
