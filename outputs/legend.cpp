#include "outputs/legend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "outputs/lettering.hpp"
#include "outputs/lines.hpp"

namespace cleave {
namespace {

// In pixels, with rows counted from the top.
constexpr int kSideMargin = 16;
constexpr int kTitleRow = 28;
constexpr int kBarRow = 38;
constexpr int kBarHeight = 16;
constexpr int kColorBarWidth = 440;
constexpr int kLongestScaleBar = 260;
constexpr int kNumberRow = 78;
constexpr int kNoteSpacing = 30;
constexpr int kPatchSide = 16;

class LegendSheet {
 public:
  LegendSheet(int width, int height)
      : view_{width, height}, paper_(view_.pixels(), kBackgroundColor), ink_(view_.pixels()) {}

  /// `anchor` is the share of the text that lies left of `column`.
  void write(const std::string& text, double column, int baseline, double anchor = 0) {
    const Lettering lettering = letter(text);
    const Vec2 start{std::round(column - anchor * lettering.width) + 0.5, view_.height - baseline + 0.5};
    for (const auto& [from, to] : lettering.strokes) draw_line(ink_, view_, {start + from, start + to}, 1.6, 1);
  }

  /// From a point, along a vector whose y runs upward.
  void stroke(int column, int row, Vec2 along) {
    const Vec2 start{column + 0.5, view_.height - row + 0.5};
    draw_line(ink_, view_, {start, start + along}, 1.6, 1);
  }

  void fill(int left, int top, int width, int height, const Rgb& color) {
    for (int row = top; row < top + height; ++row)
      std::fill_n(&paper_[view_.index(left, view_.height - 1 - row)], width, color);
  }

  [[nodiscard]] Image image() const {
    Image image{.width = view_.width, .height = view_.height, .channels = 3};
    image.bytes.resize(3 * view_.pixels());
    auto byte = image.bytes.begin();
    for (std::size_t pixel = 0; pixel < ink_.size(); ++pixel) {
      for (const float channel : mix(paper_[pixel], kCrackColor, ink_[pixel])) *byte++ = nearest_byte(channel);
    }
    return image;
  }

 private:
  Viewport view_;
  std::vector<Rgb> paper_;
  std::vector<float> ink_;
};

void draw_color_bar(LegendSheet& sheet, const ColorScale& colors) {
  const auto [low, high] = colors.range;
  sheet.write(colors.title(), kSideMargin, kTitleRow);
  sheet.fill(kSideMargin - 1, kBarRow - 1, kColorBarWidth + 2, kBarHeight + 2, kOutlineColor);
  for (int column = 0; column < kColorBarWidth; ++column) {
    const Rgb color = colors.color_of(low + (high - low) * column / (kColorBarWidth - 1));
    sheet.fill(kSideMargin + column, kBarRow, 1, kBarHeight, color);
  }
  if (!(high > low) || !std::isfinite(high - low)) {
    sheet.write(short_number(low), kSideMargin, kNumberRow);
    return;
  }
  // A narrow range far from zero needs more digits to tell its ends apart.
  const int digits = 3 + static_cast<int>(std::log10(std::max({-low, high, high - low}) / (high - low)));
  const auto tick = [&](double value) {
    const int column = kSideMargin + static_cast<int>(colors.range.place_of(value) * (kColorBarWidth - 1));
    sheet.fill(column, kBarRow + kBarHeight, 1, 5, kOutlineColor);
    return column;
  };
  sheet.write(short_number(low, digits), tick(low), kNumberRow);
  sheet.write(short_number(high, digits), tick(high) + 4, kNumberRow, 1);
  const double between = colors.is_stress() && std::min(-low, high) > 0.22 * (high - low) ? 0 : (low + high) / 2;
  sheet.write(short_number(between, digits), tick(between) + 2, kNumberRow, 0.5);
}

void draw_scale_bar(LegendSheet& sheet, double pixels_per_length, int right) {
  const double length = round_length(kLongestScaleBar / pixels_per_length);
  if (!std::isfinite(length * pixels_per_length)) return;
  const int pixels = static_cast<int>(std::lround(length * pixels_per_length));
  sheet.write("length", right - 0.5 * pixels, kTitleRow, 0.5);
  sheet.fill(right - pixels, kBarRow + 5, pixels, 6, kCrackColor);
  sheet.write(short_number(length), right - 0.5 * pixels, kNumberRow, 0.5);
}

void draw_axes(LegendSheet& sheet, const std::array<Vec2, 3>& axes, int column) {
  constexpr int kOriginRow = 60;
  constexpr double kArm = 34, kLabelGap = 12;
  for (int axis = 0; axis < 3; ++axis) {
    sheet.stroke(column, kOriginRow, kArm * axes[axis]);
    const Vec2 label = (kArm + kLabelGap / norm(axes[axis])) * axes[axis];
    sheet.write({"xyz"[axis]}, column + label.x + 2, kOriginRow + 5 - static_cast<int>(label.y), 0.5);
  }
}

}  // namespace

double round_length(double most) {
  const double decade = std::pow(10.0, std::floor(std::log10(most)));
  return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

std::string short_number(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value == 0 ? 0 : value, digits);
  const std::size_t mark = text.find('e');
  return mark == std::string::npos ? text
                                   : fmt::format("{}e{}", text.substr(0, mark), std::stoi(text.substr(mark + 1)));
}

Image draw_legend(const Legend& legend, int width) {
  const auto indent = [](const Legend::Note& note) { return note.color ? kPatchSide + 8 : 0; };
  std::vector<std::array<int, 2>> places;
  int column = kSideMargin;
  int baseline = kNumberRow + kNoteSpacing;
  for (const Legend::Note& note : legend.notes) {
    const int length = indent(note) + static_cast<int>(letter(note.text).width);
    if (column > kSideMargin && column + length > width - kSideMargin) {
      column = kSideMargin;
      baseline += kNoteSpacing;
    }
    places.push_back({column, baseline});
    column += length + 32;
  }

  LegendSheet sheet(width, baseline + kSideMargin);
  if (legend.colors) draw_color_bar(sheet, *legend.colors);
  if (legend.pixels_per_length) draw_scale_bar(sheet, *legend.pixels_per_length, width - kSideMargin);
  if (legend.axes) draw_axes(sheet, *legend.axes, width - kSideMargin - kLongestScaleBar - 90);
  for (std::size_t k = 0; k < places.size(); ++k) {
    const Legend::Note& note = legend.notes[k];
    const auto [left, row] = places[k];
    if (note.color) sheet.fill(left, row - kPatchSide, kPatchSide, kPatchSide, *note.color);
    sheet.write(note.text, left + indent(note), row);
  }
  return sheet.image();
}

}  // namespace cleave
