#include "outputs/result_folder.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <utility>

#include "outputs/csv.hpp"
#include "outputs/disk.hpp"
#include "outputs/file_names.hpp"
#include "outputs/folder_claim.hpp"
#include "outputs/frame_series.hpp"
#include "outputs/json.hpp"
#include "outputs/pictures.hpp"
#include "outputs/report/report.hpp"
#include "outputs/text_fields.hpp"
#include "topology/core/errors.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// The first `count` rows, or as many of them as are whole. Nothing if the columns are not these.
std::optional<std::vector<HistoryRow>> parse_history(std::string_view text, const HistoryColumns& columns,
                                                     std::int64_t count) {
  const std::string header = columns.csv();
  if (!text.starts_with(header)) return std::nullopt;
  text.remove_prefix(header.size());
  std::vector<HistoryRow> rows;
  while (std::ssize(rows) < count) {
    std::optional<HistoryRow> row = columns.parse(take_line(text).value_or(""));
    if (!row) break;
    rows.push_back(std::move(*row));
  }
  return rows;
}

std::vector<HistoryRow> read_history_start(const fs::path& path, const HistoryColumns& columns, std::int64_t count,
                                           const ResultFolder::Respell& respell) {
  const std::string cure = "Restore it as the run left it, or start again with --overwrite";
  const std::optional<std::string> bytes = read_whole_file(path);
  if (!bytes) throw InputError({path.string()}, "", "is missing, so the run cannot be resumed", cure);
  const std::string whole = decode_text(*bytes);
  // A last line without its end may have been cut short.
  const std::string_view text = std::string_view(whole).substr(0, whole.rfind('\n') + 1);
  auto rows = parse_history(text, columns, count);
  const bool is_ours = rows && std::ssize(*rows) == count && text.starts_with(columns.csv(*rows));
  if (!is_ours && respell) rows = parse_history(respell(text, path.string()), columns, count);
  if (rows && std::ssize(*rows) < count && text.size() < whole.size() && respell)
    rows = parse_history(respell(whole, path.string()), columns, count);

  if (!rows) throw InputError({path.string(), 1}, "", "has other columns than this case", cure);
  if (std::ssize(*rows) < count) {
    throw InputError({path.string()}, "",
                     fmt::format("has {} whole rows where the checkpoint needs {}", rows->size(), count), cure);
  }
  if (!std::ranges::is_sorted(*rows, {}, &HistoryRow::time))
    throw InputError({path.string()}, "", "its rows are no longer in the order of time", cure);
  return std::move(*rows);
}

Summary with_output_seconds(Summary summary, const Stopwatch& watch) {
  const double spent = watch.seconds();
  summary.seconds.output += spent;
  summary.seconds.total += spent;
  return summary;
}

/// What the closing files show of the last frame.
struct LastViews {
  std::string cracks_png, deformed_png;
  std::optional<Preview> preview;
  CrackCurves curves;
};

/// `write_tables(frame)` is given one that has all the broken facets.
LastViews view_last_frame(LastStage stage, const Frame& last, bool wants_preview,
                          const std::function<void(const Frame&)>& write_tables) {
  const Frame gathered = last.part ? gather_broken_facets(last) : Frame{};
  const Frame& with_broken = last.part ? gathered : last;
  // These jobs run side by side, since each has parts that only one thread can do. Ranks must do one after another.
  const int share = last.part ? 0 : (omp_get_max_threads() + 2) / 4;
  const auto start_picture = [&](Picture (*draw)(const Frame&, LastStage)) {
    return start_aside(share, [&, draw] {
      const Picture picture = draw(last, stage);
      return last.peers().is_first() ? encode_png(picture.image) : "";
    });
  };
  const bool has_mechanics = stage != LastStage::kHeat;
  auto cracks = start_picture(draw_cracks);
  auto deformed = has_mechanics ? start_picture(draw_deformed) : std::future<std::string>();
  auto preview = start_aside(
      share, [&] { return last.peers().of_first(wants_preview) ? std::optional(draw_preview(last)) : std::nullopt; });
  auto curves = start_aside(std::min(share, 1), [&] { return trace_crack_curves(with_broken); });
  if (has_mechanics) {
    const ThreadLimit own_share(std::max(share, 1));
    write_tables(with_broken);
  }
  return {cracks.get(), has_mechanics ? deformed.get() : "", preview.get(), curves.get()};
}

}  // namespace

struct ResultFolder::Files {
  fs::path folder;
  FolderClaim claim;
  FrameSeries frames;
  HistoryColumns columns;
  bool may_write = false;
  std::vector<HistoryRow> history;
  std::unique_ptr<DraftFile> checkpoint;  // until it is committed
};

ResultFolder::ResultFolder(const fs::path& path, Mode mode, HistoryColumns columns)
    : files_(std::make_unique<Files>(
          Files{path, FolderClaim(path, mode), FrameSeries(path), std::move(columns), mode != Mode::kResume})) {
  if (files_->may_write) replace_file(path / file_names::kHistory, files_->columns.csv());
}

ResultFolder::ResultFolder(ResultFolder&&) noexcept = default;
ResultFolder& ResultFolder::operator=(ResultFolder&&) noexcept = default;
ResultFolder::~ResultFolder() = default;

void ResultFolder::write_case(std::string_view text) {
  CLEAVE_EXPECT(files_->may_write);
  files_->claim.write_case(text);
}

void ResultFolder::add_frame(const Frame& frame, const Grid* bulk) {
  CLEAVE_EXPECT(files_->may_write);
  files_->frames.add(frame, bulk);
}

void ResultFolder::add_history(std::span<const HistoryRow> rows) {
  CLEAVE_EXPECT(files_->may_write);
  for (const HistoryRow& row : rows) CLEAVE_EXPECT(row.named.size() == files_->columns.named.size());
  append_to_file(files_->folder / file_names::kHistory, files_->columns.lines(rows));
  files_->history.insert(files_->history.end(), rows.begin(), rows.end());
}

void ResultFolder::finish(const Summary& summary, const Frame& last, std::span<const Fragment> fragments,
                          std::span<const LoadCurve> load_curves) {
  const Stopwatch watch;
  finish(
      summary.last_stage, last, [&] { return fragments; }, load_curves,
      [&] { return with_output_seconds(summary, watch); });
}

void ResultFolder::finish(LastStage stage, const Frame& last,
                          const std::function<std::span<const Fragment>()>& await_fragments,
                          std::span<const LoadCurve> load_curves, const std::function<Summary()>& summarize) {
  CLEAVE_EXPECT(files_->may_write);
  const fs::path& folder = files_->folder;

  std::vector<Preview> previews = files_->frames.previews();
  const bool wants_preview = last.node_count() > 0 && (previews.empty() || previews.back().time < last.time);
  auto [cracks_png, deformed_png, preview, curves] =
      view_last_frame(stage, last, wants_preview, [&](const Frame& frame) {
        DraftFile cracks(folder / file_names::kCracks);
        write_cracks_csv(frame, [&](std::string_view piece) { cracks.append(piece); });
        cracks.commit();
        for (const auto& [name, text] : fragment_tables(await_fragments(), frame.solid ? 3 : 2))
          replace_file(folder / name, text);
      });
  if (preview) previews.push_back(std::move(*preview));
  replace_file(folder / file_names::kPicture, cracks_png);
  if (!deformed_png.empty()) replace_file(folder / file_names::kDeformedPicture, deformed_png);
  const std::vector<SizeClass> sizes = size_distribution(await_fragments());

  const Summary summary = summarize();
  const Stopwatch watch;
  files_->frames.list_all();
  replace_file(folder / file_names::kReport, report_html({.summary = summary,
                                                          .named_columns = files_->columns.named,
                                                          .history = files_->history,
                                                          .sizes = sizes,
                                                          .previews = previews,
                                                          .cracks_png = cracks_png,
                                                          .deformed_png = deformed_png,
                                                          .cracks = std::move(curves),
                                                          .load_curves = load_curves}));
  // Last, so that a script that finds it finds all the others too.
  replace_file(folder / file_names::kSummary, summary_json(with_output_seconds(summary, watch)));
}

void ResultFolder::help_finish(LastStage stage, const Frame& part) {
  if (part.part) view_last_frame(stage, part, false, [](const Frame& /*frame*/) {});
}

void ResultFolder::draft_checkpoint(const std::function<void(const ByteSink&)>& encode) {
  CLEAVE_EXPECT(files_->may_write && !files_->checkpoint);
  auto draft = std::make_unique<DraftFile>(files_->folder / file_names::kCheckpoint);
  encode([&](std::string_view bytes) { draft->append(bytes); });
  files_->checkpoint = std::move(draft);
}

void ResultFolder::commit_checkpoint() {
  CLEAVE_EXPECT(files_->checkpoint != nullptr);
  const std::unique_ptr<DraftFile> draft = std::move(files_->checkpoint);
  const fs::path& folder = files_->folder;
  draft->sync();
  files_->frames.list_all();
  files_->frames.sync();
  for (const char* name : {file_names::kHistory, file_names::kCase}) sync_to_disk(folder / name);
  files_->claim.sync();
  draft->commit();
  sync_to_disk(folder);
}

std::string ResultFolder::read_checkpoint() const {
  std::optional<std::string> bytes = read_whole_file(files_->folder / file_names::kCheckpoint);
  if (!bytes) {
    throw InputError({files_->folder.string()}, "", "holds no checkpoint to resume from",
                     "Give --output the folder of the earlier run, or start again with --overwrite");
  }
  return std::move(*bytes);
}

std::vector<HistoryRow> ResultFolder::rewind(int frames, std::int64_t history_rows, const Respell& respell) {
  CLEAVE_EXPECT(frames >= 0 && history_rows >= 0);
  const fs::path& folder = files_->folder;
  const fs::path history = folder / file_names::kHistory;
  std::vector<HistoryRow> kept = read_history_start(history, files_->columns, history_rows, respell);

  files_->claim.mark();
  for (const char* name : file_names::kFinal) remove_file(folder / name);
  files_->frames.rewind(frames);
  DraftFile draft(history);
  draft.append(files_->columns.csv(kept));
  draft.sync();  // the checkpoint on the disk needs these rows
  draft.commit();
  files_->history = std::move(kept);
  files_->may_write = true;
  return files_->history;
}

}  // namespace cleave
