#include "outputs/raster.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "outputs/bands.hpp"
#include "outputs/interpolant.hpp"
#include "outputs/pixel_runs.hpp"
#include "topology/core/box.hpp"
#include "topology/core/errors.hpp"

namespace cleave {
namespace {

struct Vertex {
  Vec2 at;  // pixels
  std::int32_t node;
};

Vec2 middle(const Vertex& a, const Vertex& b) { return 0.5 * (a.at + b.at); }

/// An element's nodes, of which only the corners count unless it is large enough for the others to show.
struct Outline {
  std::array<Vertex, 6> vertices;
  int count;
  double twice_area;  // of the corners' triangle
};

class BodyPainter {
 public:
  BodyPainter(const Pose& pose, const Viewport& view, bool with_speed)
      : pose_(pose),
        view_(view),
        shading_(pose.frame.shading()),
        raster_{
            .fragment = std::vector(view.pixels(), BodyRaster::kOutside),
            .shading = std::vector(view.pixels(), 0.0F),
            .speed = std::vector(with_speed ? view.pixels() : 0, 0.0F),
            .material = std::vector(with_speed ? view.pixels() : 0, 0),
            .plastic_strain = std::vector(with_speed && !pose.frame.plastic_strain.empty() ? view.pixels() : 0, 0.0F),
            .overlap = std::vector<std::uint8_t>(view.pixels())},
        layers_(pose.is_deformed() ? view.pixels() : 0),
        precedence_(pose.frame.part ? view.pixels() : 0, kUnpainted) {}

  BodyRaster paint() && {
    std::vector<PixelRange> rows(pose_.element_count());
    const Spread own = pose_.frame.own_elements();
    parallel_for(own.own_count(), [&](std::int32_t k) { rows[own[k].place] = rows_of(own[k].place); });
    paint_in_bands(view_, rows,
                   [&](std::size_t element, PixelRange band) { paint_element(static_cast<int>(element), band); });
    if (own.peers().any(std::ranges::count_if(rows, std::not_fn(&PixelRange::is_empty)) < own.own_count()))
      raster_.unseen = unseen_share(rows);
    if (pose_.frame.part) join_ranks(own.peers());
    if (pose_.is_deformed()) mark_overlap();
    return std::move(raster_);
  }

 private:
  static constexpr std::int32_t kUnpainted = std::numeric_limits<std::int32_t>::min();

  [[nodiscard]] Vertex vertex(std::int32_t node) const { return {view_.to_pixels(pose_.position(node)), node}; }

  /// A side that bends too little to see is made straight, in both of its elements alike.
  [[nodiscard]] Vertex midside(std::int32_t node, const Vertex& from, const Vertex& to) const {
    constexpr double kLeastVisibleBend = 0.125;  // pixels
    const Vertex own = vertex(node), straight{middle(from, to), node};
    return dot(own.at - straight.at, own.at - straight.at) < kLeastVisibleBend * kLeastVisibleBend ? straight : own;
  }

  [[nodiscard]] Outline outline_of(std::int32_t element) const {
    constexpr double kTwiceAreaThatShowsMidsides = 32;
    const std::int32_t* nodes = pose_.nodes_of(element);
    const Vertex a = vertex(nodes[0]), b = vertex(nodes[1]), c = vertex(nodes[2]);
    const double twice_area = std::abs(cross(b.at - a.at, c.at - a.at));
    const auto can_draw = [&](int side) {
      return !pose_.is_deformed() || pose_.can_draw(nodes[side], nodes[3 + side]);
    };
    if (pose_.frame.nodes_per_element == 6 && twice_area > kTwiceAreaThatShowsMidsides && can_draw(0) && can_draw(1) &&
        can_draw(2))
      return {{a, b, c, midside(nodes[3], a, b), midside(nodes[4], b, c), midside(nodes[5], c, a)}, 6, twice_area};
    return {{a, b, c}, 3, twice_area};
  }

  /// None if the element does not show.
  [[nodiscard]] PixelRange rows_of(std::int32_t element) const {
    const auto [vertices, count, twice_area] = outline_of(element);
    const Vertex &a = vertices[0], &b = vertices[1], &c = vertices[2];
    if (!std::isfinite(twice_area)) return {};
    if (pose_.is_deformed() && !(pose_.can_draw(a.node, b.node) && pose_.can_draw(a.node, c.node))) return {};
    Box box;
    for (int k = 0; k < 3; ++k) box.add(vertices[k].at);
    if (box.high.x < 0 || box.low.x > view_.width || box.high.y < 0 || box.low.y > view_.height) return {};
    for (int k = 3; k < count; ++k) box.add(vertices[k].at);
    return all_rows(view_).between(box.low.y - 1, box.high.y + 1);
  }

  [[nodiscard]] double unseen_share(const std::vector<PixelRange>& rows) const {
    double unseen = 0;
    double whole = 0;
    // The weight is negative if the element is unseen.
    pose_.frame.own_elements().for_each_in_order(
        [&](std::int32_t element) { return rows[element].is_empty() ? -pose_.weight(element) : pose_.weight(element); },
        [&](std::int32_t /*element*/, double weight) {
          whole += std::abs(weight);
          unseen += positive_part(-weight);
        });
    return pose_.frame.peers().of_first(unseen > 0 ? unseen / whole : 0);
  }

  /// Gives every rank the picture that one process would have painted.
  void join_ranks(Peers peers) {
    std::vector<std::int32_t> highest = precedence_;
    peers.raise(highest);
    const auto join = [&]<class Pixel>(std::vector<Pixel>& pixels) {
      for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        if (precedence_[pixel] != highest[pixel]) pixels[pixel] = std::bit_cast<Pixel>(kUnpainted);
      }
      peers.raise(pixels);
    };
    for (auto* const labels : {&raster_.fragment, &raster_.material}) join(*labels);
    for (auto* const field : {&raster_.shading, &raster_.speed, &raster_.plastic_strain}) join(*field);
    std::vector<std::int32_t> layers(layers_.begin(), layers_.end());
    peers.ranks()->add_up(layers);
    std::ranges::transform(layers, layers_.begin(), [](std::int32_t count) { return std::min(count, 2); });
  }

  /// The last element to fill a pixel has it, or else the first to trace it.
  void note_painter(std::int32_t element, const PixelRun& run, bool is_trace) {
    const std::int32_t whole = pose_.frame.part->element_to_whole[element];
    paint_run(&precedence_[run.start], run.is_covered, RunInts{} + (is_trace ? -1 - whole : whole));
  }

  void paint_element(std::int32_t element, PixelRange band) {
    const auto [vertices, count, twice_area] = outline_of(element);
    const auto& [a, b, c, ab, bc, ca] = vertices;
    if (count == 3 || (ab.at == middle(a, b) && bc.at == middle(b, c) && ca.at == middle(c, a))) {
      fill(element, band, std::span(vertices).first(count));
    } else {
      for (const auto& quarter : {std::array{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}})
        fill(element, band, quarter);
    }
    const double side_ab = dot(b.at - a.at, b.at - a.at);
    const double side_bc = dot(c.at - b.at, c.at - b.at);
    const double side_ca = dot(a.at - c.at, a.at - c.at);
    const double longest_squared = std::max({side_ab, side_bc, side_ca});
    const bool thinner_than_a_pixel = twice_area * twice_area <= longest_squared;
    if (thinner_than_a_pixel)
      trace(element, band, longest_squared == side_bc ? c : a, longest_squared == side_ca ? c : b);
  }

  void fill(std::int32_t element, PixelRange band, std::span<const Vertex> vertices) {
    const std::array corners{vertices[0].at, vertices[1].at, vertices[2].at};
    const PixelBox box(corners, view_, band);
    if (box.is_empty()) return;
    set(element, vertices, [&](const auto& visit) { for_each_run(corners, view_, box, visit); });
    if (!precedence_.empty())
      for_each_run(corners, view_, box, [&](const PixelRun& run) { note_painter(element, run, false); });
  }

  /// Claims the empty pixels along a side, for an element that may slip between their middles.
  void trace(std::int32_t element, PixelRange band, const Vertex& from, const Vertex& to) {
    const Vec2 along = to.at - from.at;
    const double length = std::max(std::abs(along.x), std::abs(along.y));
    const int samples = 1 + static_cast<int>(std::min<double>(length, view_.width + view_.height));
    for (int sample = 0; sample < samples; ++sample) {
      const double fraction = (sample + 0.5) / samples;
      const Vec2 at = from.at + fraction * along;
      if (!(at.x >= 0 && at.x < view_.width && at.y >= band.first && at.y < band.last + 1)) continue;
      const int column = static_cast<int>(at.x), row = static_cast<int>(at.y);
      if (raster_.fragment[view_.index(column, row)] != BodyRaster::kOutside) continue;
      const int start = std::min(column, view_.width - kRunLength);
      const RunFloats weight = RunFloats{} + static_cast<float>(fraction);
      const PixelRun run{
          view_.index(start, row), {1 - weight, weight}, kRunOffsets == static_cast<float>(column - start), {}};
      set(element, std::array{from, to, to}, [&](const auto& visit) { visit(run); });
      if (!precedence_.empty()) note_painter(element, run, true);
    }
  }

  /// `runs(visit)` calls `visit` with each run of pixels to be set.
  template <class Runs>
  void set(std::int32_t element, std::span<const Vertex> vertices, const Runs& runs) {
    const auto interpolant = [&](const auto& value_at) {
      return Interpolant(static_cast<int>(vertices.size()), [&](int k) { return value_at(vertices[k].node); });
    };
    runs([shading = interpolant([&](std::int32_t node) { return shading_[node]; }),
          fragment = pose_.frame.fragment[element], fragments = raster_.fragment.data(),
          shades = raster_.shading.data(), layers = layers_.empty() ? nullptr : layers_.data()](const PixelRun& run) {
      paint_run(fragments + run.start, run.is_covered, RunInts{} + fragment);
      paint_run(shades + run.start, run.is_covered, shading.at(run.weights));
      if (layers != nullptr) add_layer(layers + run.start, run.is_within);
    });
    if (raster_.speed.empty()) return;
    const Frame& frame = pose_.frame;
    const Interpolant along_x = interpolant([&](std::int32_t node) { return frame.velocity[node].x; });
    const Interpolant along_y = interpolant([&](std::int32_t node) { return frame.velocity[node].y; });
    runs([&](const PixelRun& run) {
      const RunFloats x = along_x.at(run.weights), y = along_y.at(run.weights);
      RunFloats speed = x * x + y * y;
      for (int k = 0; k < kRunLength; ++k) speed[k] = std::sqrt(speed[k]);
      paint_run(&raster_.speed[run.start], run.is_covered, speed);
      paint_run(&raster_.material[run.start], run.is_covered, RunInts{} + frame.material[element]);
    });
    if (raster_.plastic_strain.empty()) return;
    const Interpolant strain = interpolant([&](std::int32_t node) { return frame.plastic_strain[node]; });
    runs([&](const PixelRun& run) {
      paint_run(&raster_.plastic_strain[run.start], run.is_covered, strain.at(run.weights));
    });
  }

  static void add_layer(std::uint8_t* layers, const RunInts& mask) {
    using RunBytes = std::int8_t __attribute__((vector_size(kRunLength)));
    RunBytes run;
    std::memcpy(&run, layers, sizeof run);
    run -= __builtin_convertvector(mask, RunBytes) & (run < 2);
    std::memcpy(layers, &run, sizeof run);
  }

  void mark_overlap() {
    const std::size_t up = view_.width;
    for (std::size_t pixel = 0; pixel + up + 1 < layers_.size(); ++pixel) {
      const void* const found = std::memchr(&layers_[pixel], 2, layers_.size() - up - 1 - pixel);
      if (found == nullptr) return;
      pixel = static_cast<const std::uint8_t*>(found) - layers_.data();
      const std::array block{pixel, pixel + 1, pixel + up, pixel + up + 1};
      if ((pixel + 1) % up == 0 || std::ranges::any_of(block, [&](std::size_t next) { return layers_[next] < 2; }))
        continue;
      for (const std::size_t next : block) raster_.overlap[next] = 1;
    }
  }

  const Pose& pose_;
  const Viewport view_;
  const std::vector<double>& shading_;
  BodyRaster raster_;
  std::vector<std::uint8_t> layers_;      // how many elements hold each pixel's middle, up to 2
  std::vector<std::int32_t> precedence_;  // of each pixel's painter, over those of other ranks
};

}  // namespace

BodyRaster rasterize_body(const Pose& pose, const Viewport& view, bool with_speed) {
  CLEAVE_EXPECT(view.width >= kRunLength);
  return BodyPainter(pose, view, with_speed).paint();
}

}  // namespace cleave
