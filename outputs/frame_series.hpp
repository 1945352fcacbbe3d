#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "outputs/preview.hpp"
#include "outputs/snapshot.hpp"
#include "outputs/vtu.hpp"

namespace cleave {

/// A run's frames: their VTU files, the collection that lists them, and previews of some for the report.
///
/// A frame is listed only once both its files are whole. A log that only grows holds each frame's time and preview,
/// so that a resumed run carries on as if it had never stopped.
class FrameSeries {
 public:
  explicit FrameSeries(std::filesystem::path folder);

  /// With a `bulk`, that is what is written, and the frame only gives its preview.
  void add(const Frame& frame, const Grid* bulk = nullptr);
  /// What each other rank calls meanwhile, with its part of the frame.
  static void help_add(const Frame& part);

  /// Takes up the first `count` frames of an earlier run, less any that were deleted since, and removes the rest.
  void rewind(int count);
  /// Brings the collection up to date. In a long series, `add` lets it lag a little.
  void list_all();
  /// Waits until every frame so far is on the disk.
  void sync();
  /// Evenly spaced, and few however many frames there are.
  [[nodiscard]] const std::vector<Preview>& previews() const { return previews_; }

 private:
  void list(int number, double time);
  void count_frame(int number, std::optional<Preview> preview);

  std::filesystem::path folder_;
  int count_ = 0;
  int synced_count_ = 0;
  int listed_count_ = 0;
  std::string data_sets_;  // the collection's lines
  std::vector<Preview> previews_;
  std::vector<int> preview_to_frame_;
};

/// The VTU files in a result folder with a frame number from `first` on, also those that exist only as a draft.
std::vector<std::filesystem::path> frame_files_from(const std::filesystem::path& folder, int first);

}  // namespace cleave
