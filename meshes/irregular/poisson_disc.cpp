#include "meshes/irregular/poisson_disc.hpp"

#include <algorithm>

#include "topology/core/ids.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

/// Throws go tile by tile, to stay in the cache. Each round adds few, or the tiles' borders would show in the mesh.
constexpr double kTileSide = 32;          // in least distances
constexpr double kThrowsEachRound = 0.5;  // for each square of the least distance
constexpr int kThrowingRounds = 24;
/// Keeps the throws unrelated to anything else that is drawn from the same seed.
constexpr std::uint64_t kThrowStream = 0x7468726f77;

/// Points listed by squares whose side is the least distance.
class SpacedPoints {
 public:
  SpacedPoints(Vec2 size, double distance)
      : distance_(distance),
        columns_(static_cast<std::int64_t>(size.x / distance) + 4),
        cell_to_last_(columns_ * (static_cast<std::int64_t>(size.y / distance) + 4), kNone) {}

  void add(Vec2 point) {
    SiteId& last = cell_to_last_[cell_of(point)];
    items_.push_back({point, last});
    last = static_cast<SiteId>(items_.size() - 1);
  }

  [[nodiscard]] bool has_room_at(Vec2 point) const {
    const std::int64_t cell = cell_of(point);
    for (const std::int64_t row : {cell, cell - columns_, cell + columns_}) {
      for (const std::int64_t near : {row, row - 1, row + 1}) {
        for (SiteId id = cell_to_last_[near]; id != kNone; id = items_[id].previous) {
          const Vec2 apart = items_[id].point - point;
          if (dot(apart, apart) < distance_ * distance_) return false;
        }
      }
    }
    return true;
  }

  /// Appends those that were added after `points`, square by square, so that neighbors have near ids.
  void extend(std::vector<Vec2>& points) const {
    const auto first = static_cast<SiteId>(points.size());
    points.reserve(items_.size());
    for (const SiteId last : cell_to_last_) {
      for (SiteId id = last; id >= first; id = items_[id].previous) points.push_back(items_[id].point);
    }
  }

 private:
  struct Item {
    Vec2 point;
    SiteId previous;  // in its square
  };

  /// An empty border lies around the squares.
  [[nodiscard]] std::int64_t cell_of(Vec2 point) const {
    const auto index = [&](double coordinate) { return static_cast<std::int64_t>(coordinate / distance_) + 1; };
    return index(point.y) * columns_ + index(point.x);
  }

  double distance_;
  std::int64_t columns_;
  std::vector<SiteId> cell_to_last_;
  std::vector<Item> items_;
};

}  // namespace

void add_poisson_disc_points(Vec2 size, double distance, std::uint64_t seed, std::vector<Vec2>& points) {
  SpacedPoints spaced(size, distance);
  for (const Vec2 point : points) spaced.add(point);
  const auto tiles_along = [&](double side) { return static_cast<int>(std::ceil(side / distance / kTileSide)); };
  const int columns = tiles_along(size.x);
  const int rows = tiles_along(size.y);
  const Vec2 tile{size.x / columns, size.y / rows};
  const auto throws = static_cast<int>(std::ceil(kThrowsEachRound * (tile.x / distance) * (tile.y / distance)));
  std::uint64_t drawn = 0;
  const auto draw = [&] { return uniform_draw(seed ^ kThrowStream, drawn++); };
  for (int round = 0; round < kThrowingRounds; ++round) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        for (int k = 0; k < throws; ++k) {
          const Vec2 point{(column + draw()) * tile.x, (row + draw()) * tile.y};
          if (spaced.has_room_at(point)) spaced.add(point);
        }
      }
    }
  }
  spaced.extend(points);
}

}  // namespace cleave
