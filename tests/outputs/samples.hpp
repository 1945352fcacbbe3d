#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "outputs/result_folder.hpp"
#include "tests/support/scratch_folder.hpp"
#include "topology/core/errors.hpp"

namespace cleave {

using Mode = ResultFolder::Mode;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StrEq;
using testing::ThrowsMessage;

struct SampleGrid {
  int columns = 4;
  int rows = 2;
  Vec2 size{4, 1};
  int order = 2;
};

/// A rectangle of two triangles a cell, whose stress grows with x.
inline Frame sample_frame(double time, SampleGrid grid = {}) {
  Frame frame{.time = time, .nodes_per_element = 3 * grid.order};
  const int across = grid.order * grid.columns + 1;
  const int up = grid.order * grid.rows + 1;
  for (int node = 0; node < across * up; ++node) {
    const int row = node / across;
    const Vec2 at{grid.size.x * (node % across) / (across - 1), grid.size.y * row / (up - 1)};
    frame.points.push_back(at);
    frame.displacement.push_back({time * at.x / 3, -time * at.y / 7});
    frame.velocity.push_back({at.x / 3, -at.y / 7});
    frame.stress.push_back({.xx = (1 + time) * at.x, .yy = -at.y, .zz = 0.25, .xy = 0.1});
    frame.principal_stress.push_back((1 + time) * at.x);
  }
  for (int cell = 0; cell < grid.columns * grid.rows; ++cell) {
    const int low = grid.order * (cell / grid.columns * across + cell % grid.columns);
    const int high = low + grid.order * (across + 1);
    for (const auto [a, b, c] : {std::array{low, low + grid.order, high}, std::array{low, high, high - grid.order}}) {
      frame.element_to_nodes.insert(frame.element_to_nodes.end(), {a, b, c});
      if (grid.order == 2)
        frame.element_to_nodes.insert(frame.element_to_nodes.end(), {(a + b) / 2, (b + c) / 2, (c + a) / 2});
      frame.fragment.push_back(0);
      frame.material.push_back(cell % 3);
    }
  }
  return frame;
}

/// Adds a body at rest to another, as the next fragment, with its corner at `origin` and displaced by `shift`.
inline void add_body(Frame& frame, SampleGrid grid, Vec2 origin, Vec2 shift) {
  const Frame body = sample_frame(0, grid);
  for (const std::int32_t node : body.element_to_nodes)
    frame.element_to_nodes.push_back(node + static_cast<std::int32_t>(frame.points.size()));
  for (const Vec2 point : body.points) frame.points.push_back(origin + point);
  frame.displacement.resize(frame.points.size(), shift);
  frame.velocity.resize(frame.points.size());
  frame.stress.resize(frame.points.size());
  frame.principal_stress.resize(frame.points.size());
  frame.fragment.resize(frame.fragment.size() + body.fragment.size(), frame.fragment.back() + 1);
  frame.material.resize(frame.fragment.size());
}

inline std::vector<std::string> sample_columns() { return {"top.fy", "tip.ux"}; }

inline HistoryRow sample_row(int step) {
  HistoryRow row{.time = step / 3e6,
                 .energy = {.initial = 1, .strain = 1 / (1.0 + step), .error = -1e-17 * step},
                 .cracks = {.inserted = 2 * step, .broken = step, .length = 0.1 * step, .fragments = 1},
                 .named = {step / 7.0, -1e300 * step}};
  if (step > 0) row.cracks.extent = {0.1, 0.1 * step, 0.5, 2.0 / 3};
  return row;
}

inline std::vector<std::string> text_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// Every file in and below a folder, by its path from there.
inline std::map<std::string, std::string> folder_contents(const std::filesystem::path& folder) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) contents[entry.path().lexically_relative(folder).string()] = file_text(entry.path());
  }
  return contents;
}

inline std::vector<std::string> file_names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& [name, text] : folder_contents(folder)) names.push_back(name);
  return names;
}

/// What stands between each `open` and the next `close`.
inline std::vector<std::string> texts_between(const std::string& text, const std::string& open,
                                              const std::string& close) {
  std::vector<std::string> found;
  for (auto at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    found.push_back(text.substr(at, text.find(close, at) - at));
  }
  return found;
}

inline std::vector<std::string> listed_frame_files(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "frames.pvd")) return {};
  return texts_between(file_text(folder / "frames.pvd"), "file=\"", "\"");
}

/// In two pieces.
inline void write_checkpoint(ResultFolder& results, std::string_view bytes) {
  results.draft_checkpoint([&](const ByteSink& sink) {
    sink(bytes.substr(0, bytes.size() / 2));
    sink(bytes.substr(bytes.size() / 2));
  });
  results.commit_checkpoint();
}

/// Adds a frame and a row for each step from `first` up to `end`.
inline void add_steps(ResultFolder& results, int first, int end) {
  for (int step = first; step < end; ++step) {
    results.add_frame(sample_frame(step / 3e6, {.size = {40, 1}}));
    results.add_history(std::vector{sample_row(step)});
  }
}

}  // namespace cleave
