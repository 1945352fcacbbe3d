#include "outputs/frame_series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <future>
#include <string_view>
#include <utility>

#include "outputs/disk.hpp"
#include "outputs/file_names.hpp"
#include "outputs/text_fields.hpp"
#include "outputs/vtu.hpp"
#include "topology/core/core_claim.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr std::array kParts{"bulk", "cracks"};
constexpr int kMostPreviews = 64;
/// The checkpoint of a run that is told to stop must wait for these frames.
constexpr int kMostUnsynced = 64;
/// The collection is replaced whole, so that a kill cannot tear it. It waits for one new frame in this many, which
/// keeps the cost of a series linear.
constexpr int kFramesPerUnlisted = 256;

std::string part_file(std::string_view part, int number) {
  return fmt::format("{}/{}_{:05}.vtu", file_names::kFrameFolder, part, number);
}

/// It only ever doubles, so each preview that is wanted at the end was also wanted when its frame was written.
int preview_stride(int frame_count) {
  int stride = 1;
  while ((frame_count - 1) / stride >= kMostPreviews) stride *= 2;
  return stride;
}

struct LogLine {
  int number = 0;
  double time = 0;
  std::optional<Preview> preview;
};

std::string format_log_line(const LogLine& line) {
  if (!line.preview) return fmt::format("{} {}\n", line.number, line.time);
  return fmt::format("{} {} {}\n", line.number, line.time, line.preview->json);
}

std::optional<LogLine> parse_log_line(std::string_view text) {
  LogLine line;
  if (!take_number(text, ' ', line.number) || !take_number(text, ' ', line.time)) return std::nullopt;
  line.preview = parse_preview(line.time, text);
  return line;
}

/// Returns its preview, if it is to have one.
std::optional<Preview> write_frame(const fs::path& folder, int number, const Frame& frame, const Grid* bulk) {
  std::future<Preview> preview;
  if (frame.peers().of_first(number % preview_stride(number + 1) == 0)) {
    // Ranks must do one thing after another.
    preview = start_aside(frame.part ? 0 : omp_get_max_threads(), [&] {
      const CoreClaim core;
      return draw_preview(frame);
    });
  }
  if (bulk != nullptr) {
    write_grid_vtu(folder / part_file(kParts[0], number), *bulk);
  } else {
    write_bulk_vtu(folder / part_file(kParts[0], number), frame);
  }
  write_cracks_vtu(folder / part_file(kParts[1], number), frame);
  return preview.valid() ? std::optional(preview.get()) : std::nullopt;
}

}  // namespace

FrameSeries::FrameSeries(fs::path folder) : folder_(std::move(folder)) {}

void FrameSeries::add(const Frame& frame, const Grid* bulk) {
  make_folder(folder_ / file_names::kFrameFolder);
  LogLine line{count_, frame.time, write_frame(folder_, count_, frame, bulk)};
  append_to_file(folder_ / file_names::kFrameLog, format_log_line(line));
  count_frame(line.number, std::move(line.preview));
  list(line.number, line.time);
  if ((count_ - listed_count_) * kFramesPerUnlisted >= count_) list_all();
  if (count_ - synced_count_ >= kMostUnsynced) sync();
}

void FrameSeries::help_add(const Frame& part) { write_frame({}, 0, part, nullptr); }

void FrameSeries::rewind(int count) {
  *this = FrameSeries(folder_);
  const std::string log = read_whole_file(folder_ / file_names::kFrameLog).value_or("");
  std::string_view rest = log;
  std::size_t kept_bytes = 0;
  while (const auto text = take_line(rest)) {
    std::optional<LogLine> line = parse_log_line(*text);
    if (!line || line->number >= count) break;
    kept_bytes = log.size() - rest.size();
    count_frame(line->number, std::move(line->preview));
    const auto is_there = [&](const char* part) { return is_present(folder_ / part_file(part, line->number)); };
    if (std::all_of(kParts.begin(), kParts.end(), is_there)) list(line->number, line->time);
  }
  count_ = synced_count_ = count;

  if (data_sets_.empty()) {
    remove_file(folder_ / file_names::kCollection);
  } else {
    list_all();
  }
  if (kept_bytes < log.size()) truncate_file(folder_ / file_names::kFrameLog, kept_bytes);
  for (const fs::path& file : frame_files_from(folder_, count)) remove_file(file);
}

void FrameSeries::sync() {
  for (; synced_count_ < count_; ++synced_count_) {
    for (const char* part : kParts) sync_to_disk(folder_ / part_file(part, synced_count_));
  }
  for (const char* name : {file_names::kFrameLog, file_names::kFrameFolder, file_names::kCollection}) {
    sync_to_disk(folder_ / name);
  }
}

void FrameSeries::list(int number, double time) {
  for (std::size_t part = 0; part < kParts.size(); ++part) {
    data_sets_ += fmt::format("    <DataSet timestep=\"{}\" part=\"{}\" name=\"{}\" file=\"{}\"/>\n", time, part,
                              kParts[part], part_file(kParts[part], number));
  }
}

void FrameSeries::count_frame(int number, std::optional<Preview> preview) {
  count_ = number + 1;
  if (preview) {
    previews_.push_back(std::move(*preview));
    preview_to_frame_.push_back(number);
  }
  const int stride = preview_stride(count_);
  for (int index = static_cast<int>(previews_.size()) - 1; index >= 0; --index) {
    if (preview_to_frame_[index] % stride == 0) continue;
    previews_.erase(previews_.begin() + index);
    preview_to_frame_.erase(preview_to_frame_.begin() + index);
  }
}

void FrameSeries::list_all() {
  if (listed_count_ == count_ || data_sets_.empty()) return;
  replace_file(folder_ / file_names::kCollection,
               fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n"
                           "{}  </Collection>\n</VTKFile>\n",
                           data_sets_));
  listed_count_ = count_;
}

std::vector<fs::path> frame_files_from(const fs::path& folder, int first) {
  std::vector<fs::path> files;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / file_names::kFrameFolder, no_folder)) {
    const std::string name = entry.path().filename().string();
    std::string_view rest = name;
    take_field(rest, '_');
    int number = 0;
    if (!take_number(rest, '.', number) || number < first) continue;
    for (const char* part : kParts) {
      const fs::path file = folder / part_file(part, number);
      if (file.filename() == name || draft_path(file).filename() == name) files.push_back(file);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace cleave
