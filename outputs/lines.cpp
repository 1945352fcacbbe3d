#include "outputs/lines.hpp"

#include <algorithm>
#include <cmath>

#include "outputs/bands.hpp"

namespace cleave {
namespace {

/// How far from a line its pixels lie at most.
double reach_of(double width) { return 0.5 * std::max(width, 1.0) + 0.5; }

/// Calls `visit` with the ends, in pixels, of each line that shows a crack or a notched facet.
template <class Cut, class Visit>
void for_each_line(const Pose& pose, const Viewport& view, const Cut& cut, Visit visit) {
  if (!pose.is_deformed()) return visit(std::array{view.to_pixels(cut.ends[0]), view.to_pixels(cut.ends[1])});
  for (const auto& [from, to] : cut.faces) {
    if (pose.can_draw(from, to))
      visit(std::array{view.to_pixels(pose.position(from)), view.to_pixels(pose.position(to))});
  }
}

void draw_line_in(PixelRange band, std::vector<float>& opacities, const Viewport& view, const std::array<Vec2, 2>& ends,
                  double width, double opacity) {
  const auto& [a, b] = ends;
  if (!std::isfinite(a.x + a.y + b.x + b.y)) return;
  const double reach = reach_of(width);
  const double peak = opacity * std::min(width, 1.0);
  const PixelRange rows = band.between(std::min(a.y, b.y) - reach, std::max(a.y, b.y) + reach);
  const PixelRange columns = all_columns(view).between(std::min(a.x, b.x) - reach, std::max(a.x, b.x) + reach);
  const Vec2 start = a, along = b - a;
  const double inverse_length_squared = 1 / std::max(dot(along, along), 1e-12);
  for (int row = rows.first; row <= rows.last; ++row) {
    float* const pixels = &opacities[view.index(0, row)];
    for (int column = columns.first; column <= columns.last; ++column) {
      const Vec2 from_start = Vec2{column + 0.5, row + 0.5} - start;
      const double nearest = clamped(dot(from_start, along) * inverse_length_squared, 0, 1);
      const double coverage = smaller(1, reach - norm(from_start - nearest * along));
      pixels[column] = std::max(pixels[column], static_cast<float>(coverage * peak));
    }
  }
}

/// Where the cracks' lines lie in a picture, and how long they are in all.
struct LineSurvey {
  std::vector<PixelRange> crack_to_rows;
  PartialSum broken_length{}, damaged_length{};
};

LineSurvey survey_lines(const Pose& pose, const Viewport& view, double width) {
  const std::vector<Crack>& cracks = pose.frame.cracks;
  LineSurvey survey{std::vector<PixelRange>(cracks.size())};
  const auto pieces = in_pieces(cracks.size(), 8192, [&](std::size_t first, std::size_t end) {
    LineSurvey piece;
    for (std::size_t k = first; k < end; ++k) {
      Bounds bounds;
      for_each_line(pose, view, cracks[k], [&](const std::array<Vec2, 2>& ends) {
        (cracks[k].broken_at >= 0 ? piece.broken_length : piece.damaged_length).add(norm(ends[1] - ends[0]));
        for (const Vec2 at : ends) bounds.add(at);
      });
      survey.crack_to_rows[k] = all_rows(view).between(bounds.low.y - reach_of(width), bounds.high.y + reach_of(width));
    }
    return piece;
  });
  for (const LineSurvey& piece : pieces) {
    survey.broken_length = survey.broken_length + piece.broken_length;
    survey.damaged_length = survey.damaged_length + piece.damaged_length;
  }
  return survey;
}

}  // namespace

void draw_line(std::vector<float>& opacities, const Viewport& view, const std::array<Vec2, 2>& ends, double width,
               double opacity) {
  draw_line_in(all_rows(view), opacities, view, ends, width, opacity);
}

LineRaster rasterize_lines(const Pose& pose, const Viewport& view, double width) {
  const LineSurvey survey = survey_lines(pose, view, width);
  const Peers peers = pose.frame.peers();
  const auto fitting_width = [&](double widest, PartialSum own_length) {
    constexpr double kMostCovered = 0.2;
    const double length = total_of(peers.total(own_length));
    const double thinnest = pose.is_deformed() ? 0.3 : 0.5;
    const double room = kMostCovered * static_cast<double>(view.pixels());
    return widest * length > room ? std::max(room / length, thinnest) : widest;
  };
  const double broken_width = fitting_width(width, survey.broken_length);
  const double damaged_width = fitting_width(0.65 * width, survey.damaged_length);

  LineRaster lines{std::vector(view.pixels(), 0.0F), std::vector(view.pixels(), 0.0F)};
  paint_in_bands(view, survey.crack_to_rows, [&](std::size_t k, PixelRange band) {
    const Crack& crack = pose.frame.cracks[k];
    const bool is_broken = crack.broken_at >= 0;
    const double damage = crack.damage > 0 ? std::min(crack.damage, 1.0) : 0;  // NaN counts as none
    for_each_line(pose, view, crack, [&](const std::array<Vec2, 2>& ends) {
      draw_line_in(band, lines.cracks, view, ends, is_broken ? broken_width : damaged_width,
                   is_broken ? 1 : 0.18 + 0.52 * damage);
    });
  });
  for (const NotchedFacet& notch : pose.frame.notches) {
    for_each_line(pose, view, notch,
                  [&](const std::array<Vec2, 2>& ends) { draw_line(lines.notches, view, ends, 1.5 * width, 1); });
  }
  lines.join_ranks(peers);
  return lines;
}

}  // namespace cleave
