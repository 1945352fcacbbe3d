#include "outputs/raster.hpp"

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

/// The pixels whose middles lie in a box, cut to the view. Empty if `last` is before `first`.
struct PixelBox {
  int first_column, last_column, first_row, last_row;
};

PixelBox pixels_within(const Viewport& view, Vec2 low, Vec2 high) {
  const auto first = [](double at, int size) {
    return static_cast<int>(std::ceil(std::clamp<double>(at - 0.5, 0, size)));
  };
  const auto last = [](double at, int size) {
    return static_cast<int>(std::floor(std::clamp<double>(at - 0.5, -1, size - 1)));
  };
  return {first(low.x, view.width), last(high.x, view.width), first(low.y, view.height), last(high.y, view.height)};
}

struct Vertex {
  Vec2 at;  // pixels
  std::int32_t node;
};

class BodyPainter {
 public:
  BodyPainter(const Pose& pose, const Viewport& view, bool with_speed)
      : pose_(pose),
        view_(view),
        raster_{
            .element = std::vector(view.pixels(), BodyRaster::kOutside),
            .shading = std::vector(view.pixels(), 0.0F),
            .speed = std::vector(with_speed ? view.pixels() : 0, 0.0F),
            .plastic_strain = std::vector(with_speed && !pose.frame.plastic_strain.empty() ? view.pixels() : 0, 0.0F),
            .overlap = std::vector<std::uint8_t>(view.pixels())},
        layers_(view.pixels()) {}

  BodyRaster paint() && {
    double unseen = 0;
    double whole = 0;
    for (std::int32_t element = 0; element < pose_.element_count(); ++element) {
      const double weight = pose_.weight(element);
      whole += weight;
      if (!paint_element(element)) unseen += weight;
    }
    if (unseen > 0) raster_.unseen = unseen / whole;
    if (pose_.is_deformed()) mark_overlap();
    return std::move(raster_);
  }

 private:
  [[nodiscard]] Vertex vertex(std::int32_t node) const { return {view_.to_pixels(pose_.position(node)), node}; }

  /// False if none of it shows.
  bool paint_element(std::int32_t element) {
    const std::int32_t* nodes = pose_.nodes_of(element);
    const Vertex a = vertex(nodes[0]);
    const Vertex b = vertex(nodes[1]);
    const Vertex c = vertex(nodes[2]);
    const double twice_area = std::abs(cross(b.at - a.at, c.at - a.at));
    if (!std::isfinite(twice_area)) return false;
    if (pose_.is_deformed() && !(pose_.can_draw(a.node, b.node) && pose_.can_draw(a.node, c.node))) return false;
    if (std::max({a.at.x, b.at.x, c.at.x}) < 0 || std::min({a.at.x, b.at.x, c.at.x}) > view_.width ||
        std::max({a.at.y, b.at.y, c.at.y}) < 0 || std::min({a.at.y, b.at.y, c.at.y}) > view_.height) {
      return false;
    }
    constexpr double kTwiceAreaThatShowsMidsides = 32;
    if (pose_.frame.nodes_per_element == 6 && twice_area > kTwiceAreaThatShowsMidsides &&
        pose_.can_draw(a.node, nodes[3]) && pose_.can_draw(b.node, nodes[4]) && pose_.can_draw(c.node, nodes[5])) {
      const Vertex ab = vertex(nodes[3]);
      const Vertex bc = vertex(nodes[4]);
      const Vertex ca = vertex(nodes[5]);
      fill(element, a, ab, ca);
      fill(element, ab, b, bc);
      fill(element, ca, bc, c);
      fill(element, ab, bc, ca);
    } else {
      fill(element, a, b, c);
    }
    const double side_ab = dot(b.at - a.at, b.at - a.at);
    const double side_bc = dot(c.at - b.at, c.at - b.at);
    const double side_ca = dot(a.at - c.at, a.at - c.at);
    const double longest_squared = std::max({side_ab, side_bc, side_ca});
    const bool thinner_than_a_pixel = twice_area * twice_area <= longest_squared;
    if (thinner_than_a_pixel) trace(element, longest_squared == side_bc ? c : a, longest_squared == side_ca ? c : b);
    return true;
  }

  void fill(std::int32_t element, const Vertex& a, const Vertex& b, const Vertex& c) {
    const PixelBox box = pixels_within(view_, {std::min({a.at.x, b.at.x, c.at.x}), std::min({a.at.y, b.at.y, c.at.y})},
                                       {std::max({a.at.x, b.at.x, c.at.x}), std::max({a.at.y, b.at.y, c.at.y})});
    if (box.last_column < box.first_column || box.last_row < box.first_row) return;
    const double inverse_area = 1 / cross(b.at - a.at, c.at - a.at);
    constexpr double kSlack = 1e-9;  // so that round-off leaves no gap between neighbors
    for (int row = box.first_row; row <= box.last_row; ++row) {
      bool has_entered = false;
      for (int column = box.first_column; column <= box.last_column; ++column) {
        const Vec2 from_a = Vec2{column + 0.5, row + 0.5} - a.at;
        const double weight_b = cross(from_a, c.at - a.at) * inverse_area;
        const double weight_c = cross(b.at - a.at, from_a) * inverse_area;
        if (!(weight_b >= -kSlack && weight_c >= -kSlack && weight_b + weight_c <= 1 + kSlack)) {
          if (has_entered) break;
          continue;
        }
        has_entered = true;
        const std::size_t pixel = view_.index(column, row);
        set(pixel, element, {a.node, b.node, c.node}, weight_b, weight_c);
        const bool is_within = weight_b > kSlack && weight_c > kSlack && weight_b + weight_c < 1 - kSlack;
        if (is_within && layers_[pixel] < 2) ++layers_[pixel];
      }
    }
  }

  /// Claims the empty pixels along a side, for an element that may slip between their middles.
  void trace(std::int32_t element, const Vertex& from, const Vertex& to) {
    const Vec2 along = to.at - from.at;
    const double length = std::max(std::abs(along.x), std::abs(along.y));
    const int samples = 1 + static_cast<int>(std::min<double>(length, view_.width + view_.height));
    for (int sample = 0; sample < samples; ++sample) {
      const double fraction = (sample + 0.5) / samples;
      const Vec2 at = from.at + fraction * along;
      if (!(at.x >= 0 && at.x < view_.width && at.y >= 0 && at.y < view_.height)) continue;
      const std::size_t pixel = view_.index(static_cast<int>(at.x), static_cast<int>(at.y));
      if (raster_.element[pixel] == BodyRaster::kOutside)
        set(pixel, element, {from.node, to.node, to.node}, fraction, 0);
    }
  }

  void set(std::size_t pixel, std::int32_t element, std::array<std::int32_t, 3> nodes, double weight_b,
           double weight_c) {
    const auto interpolate = [&](const auto& field) {
      const auto first = field[nodes[0]];
      return first + weight_b * (field[nodes[1]] - first) + weight_c * (field[nodes[2]] - first);
    };
    raster_.element[pixel] = element;
    raster_.shading[pixel] = static_cast<float>(interpolate(pose_.frame.shading()));
    if (!raster_.speed.empty()) raster_.speed[pixel] = static_cast<float>(norm(interpolate(pose_.frame.velocity)));
    if (!raster_.plastic_strain.empty())
      raster_.plastic_strain[pixel] = static_cast<float>(interpolate(pose_.frame.plastic_strain));
  }

  void mark_overlap() {
    const std::size_t up = view_.width;
    for (int row = 0; row + 1 < view_.height; ++row) {
      for (int column = 0; column + 1 < view_.width; ++column) {
        const std::size_t pixel = view_.index(column, row);
        if (layers_[pixel] < 2) continue;
        const std::array block{pixel, pixel + 1, pixel + up, pixel + up + 1};
        if (std::ranges::any_of(block, [&](std::size_t next) { return layers_[next] < 2; })) continue;
        for (const std::size_t next : block) raster_.overlap[next] = 1;
      }
    }
  }

  const Pose& pose_;
  const Viewport& view_;
  BodyRaster raster_;
  std::vector<std::uint8_t> layers_;  // how many elements hold each pixel's middle, up to 2
};

/// Calls `visit` with the ends, in pixels, of each line that shows a crack or a notched facet.
template <class Cut, class Visit>
void for_each_line(const Pose& pose, const Viewport& view, const Cut& cut, Visit visit) {
  if (!pose.is_deformed()) return visit(std::array{view.to_pixels(cut.ends[0]), view.to_pixels(cut.ends[1])});
  for (const auto& [from, to] : cut.faces) {
    if (pose.can_draw(from, to))
      visit(std::array{view.to_pixels(pose.position(from)), view.to_pixels(pose.position(to))});
  }
}

}  // namespace

void draw_line(std::vector<float>& opacities, const Viewport& view, const std::array<Vec2, 2>& ends, double width,
               double opacity) {
  const auto& [a, b] = ends;
  if (!std::isfinite(a.x + a.y + b.x + b.y)) return;
  const double reach = 0.5 * std::max(width, 1.0) + 0.5;
  const double peak = opacity * std::min(width, 1.0);
  const PixelBox box = pixels_within(view, {std::min(a.x, b.x) - reach, std::min(a.y, b.y) - reach},
                                     {std::max(a.x, b.x) + reach, std::max(a.y, b.y) + reach});
  const double inverse_length_squared = 1 / std::max(dot(b - a, b - a), 1e-12);
  for (int row = box.first_row; row <= box.last_row; ++row) {
    for (int column = box.first_column; column <= box.last_column; ++column) {
      const Vec2 from_a = Vec2{column + 0.5, row + 0.5} - a;
      const double nearest = std::clamp(dot(from_a, b - a) * inverse_length_squared, 0.0, 1.0);
      const double coverage = std::clamp(reach - norm(from_a - nearest * (b - a)), 0.0, 1.0);
      float& pixel = opacities[view.index(column, row)];
      pixel = std::max(pixel, static_cast<float>(coverage * peak));
    }
  }
}

BodyRaster rasterize_body(const Pose& pose, const Viewport& view, bool with_speed) {
  return BodyPainter(pose, view, with_speed).paint();
}

LineRaster rasterize_lines(const Pose& pose, const Viewport& view, double width) {
  const Frame& frame = pose.frame;
  double broken_length = 0;
  double damaged_length = 0;
  for (const Crack& crack : frame.cracks) {
    for_each_line(pose, view, crack, [&](const std::array<Vec2, 2>& ends) {
      (crack.broken_at >= 0 ? broken_length : damaged_length) += norm(ends[1] - ends[0]);
    });
  }
  const auto fitting_width = [&](double widest, double length) {
    constexpr double kMostCovered = 0.2;
    const double thinnest = pose.is_deformed() ? 0.3 : 0.5;
    const double room = kMostCovered * static_cast<double>(view.pixels());
    return widest * length > room ? std::max(room / length, thinnest) : widest;
  };
  const double broken_width = fitting_width(width, broken_length);
  const double damaged_width = fitting_width(0.65 * width, damaged_length);

  LineRaster lines{std::vector(view.pixels(), 0.0F), std::vector(view.pixels(), 0.0F)};
  for (const Crack& crack : frame.cracks) {
    const bool is_broken = crack.broken_at >= 0;
    const double damage = crack.damage > 0 ? std::min(crack.damage, 1.0) : 0;  // NaN counts as none
    for_each_line(pose, view, crack, [&](const std::array<Vec2, 2>& ends) {
      draw_line(lines.cracks, view, ends, is_broken ? broken_width : damaged_width,
                is_broken ? 1 : 0.18 + 0.52 * damage);
    });
  }
  for (const NotchedFacet& notch : frame.notches) {
    for_each_line(pose, view, notch,
                  [&](const std::array<Vec2, 2>& ends) { draw_line(lines.notches, view, ends, 1.5 * width, 1); });
  }
  return lines;
}

}  // namespace cleave
