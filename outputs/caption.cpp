#include "outputs/caption.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "outputs/pose.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {

std::vector<Legend::Note> Caption::notes() const {
  std::vector<Legend::Note> notes;
  if (magnification > 1) {
    notes.push_back({fmt::format("displacements magnified {} times", short_number(magnification, 6))});
  } else if (explosion > 1) {
    notes.push_back({fmt::format("exploded, with fragments {} times as far from the center", short_number(explosion))});
  } else if (stage != LastStage::kHeat) {
    notes.push_back({magnification != 0 ? "true displacements" : "undeformed"});
  }
  if (stage == LastStage::kTime || time > 0) notes.push_back({"t = " + short_number(time, 4)});
  const double stretch = std::max(scale.y / scale.x, scale.x / scale.y);
  if (stretch > 1.01)
    notes.push_back({fmt::format("{} stretched {} times", scale.y > scale.x ? 'y' : 'x', short_number(stretch))});
  if (is_by_fragment) notes.push_back({"a color for each fragment"});
  if (unseen > 0) notes.push_back({short_number(100 * unseen) + "% of the body is out of view"});
  if (has_overlap) notes.push_back({"overlap", kOverlapColor});
  if (has_obstacles) notes.push_back({"obstacle", kObstacleColor});
  if (has_notches) notes.push_back({"notch", kNotchColor});
  return notes;
}

Picture paint_above(Legend legend, const Viewport& view, const std::function<void(int, std::uint8_t*)>& paint_row) {
  Image image = draw_legend(legend, view.width);
  const int legend_rows = image.height;
  image.height += view.height;
  image.bytes.resize(image.bytes.size() + 3 * view.pixels());
  parallel_for(view.height, 8, [&](int row) { paint_row(row, &image.bytes[3 * view.index(0, legend_rows + row)]); });
  return {std::move(image), view, std::move(legend)};
}

double visible_magnification(const Frame& frame, double size) {
  const double factor = 0.05 * size / largest_displacement(frame);
  return factor >= 5 && factor < 1e12 ? round_length(factor) : 1;  // beyond that it is round-off
}

}  // namespace cleave
