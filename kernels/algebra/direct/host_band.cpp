#include "kernels/algebra/direct/host_band.hpp"

#include <Eigen/Core>
#include <algorithm>

#include "kernels/algebra/direct/band_tiles.hpp"
#include "kernels/math/prefetch.hpp"
#include "topology/core/team.hpp"

namespace cleave::algebra {
namespace {

#ifdef CLEAVE_WIDE
template <class Work>
[[gnu::flatten]] CLEAVE_WIDE void with_wide_tiles(const Work& work) {
  work(BandTiles<8>{});
}
#endif

template <class Work>
[[gnu::flatten]] void with_tiles(const Work& work) {
#ifdef CLEAVE_WIDE
  if (simd::has_wide_vectors()) return with_wide_tiles(work);
#endif
  work(BandTiles<4>{});
}

std::int32_t round_up(std::int32_t count, std::int32_t step) { return (count + step - 1) / step * step; }

}  // namespace

// A wider panel makes fewer passes over the band, but holds more zeros.
HostBand::HostBand(const Ordering& order)
    : size_(order.size()), half_band_(order.half_band), width_(kTile * std::clamp(order.half_band / 250, 1, 4)) {
  for (std::int32_t first = 0; first < size_; first += width_) {
    const std::int32_t reach = order.reach[std::min(first + width_, size_) - 1];
    panels_.push_back({entries_ - row_start(first), first, std::max(round_up(reach, kTile), first + width_)});
    entries_ += std::int64_t{width_} * (panels_.back().end - first);
  }
}

/// Turns a row of a panel's tiles into the factor's. The rows of the diagonal block above it must be done.
void HostBand::finish_row(double* storage, const Panel& panel, std::int32_t row, double* pivots) const {
  with_tiles([&](auto tiles) {
    for (std::int32_t column = panel.first; column < panel.first + width_ && column <= row; column += kTile) {
      double* tile = storage + at(row, column);
      tiles.subtract_product(tile, storage + at(row, panel.first), storage + at(column, panel.first),
                             column - panel.first);
      tiles.divide(tile, storage + at(column, column), row == column ? pivots + row : nullptr);
    }
  });
}

/// Takes a finished panel's share out of a row of tiles in the later panels.
void HostBand::update_row(double* storage, const Panel& panel, std::int32_t row) const {
  with_tiles([&](auto tiles) {
    for (std::int32_t column = panel.first + width_; column <= row; column += kTile) {
      tiles.subtract_product(storage + at(row, column), storage + at(row, panel.first),
                             storage + at(column, panel.first), width_);
    }
  });
}

std::vector<double> HostBand::factor(double* storage, int threads) const {
  for (std::int32_t j = size_; j < padded_size(); ++j) storage[at(j, j)] = 1;
  std::vector<double> pivots(padded_size());
  const auto factor_diagonal_block = [&](const Panel& panel) {
    for (std::int32_t row = panel.first; row < panel.first + width_; row += kTile)
      finish_row(storage, panel, row, pivots.data());
  };
  factor_diagonal_block(panels_[0]);
  const auto eliminate = [&](const Panel& panel, const Panel& next, Team& team, int thread) {
    const std::int32_t next_block_end = std::min(next.first + width_, panel.end);
#pragma omp for schedule(static) nowait
    for (std::int32_t row = next.first; row < panel.end; row += kTile) finish_row(storage, panel, row, nullptr);
    team.meet(thread);
    // One thread looks ahead to the next diagonal block, while the others start on the longest rows.
#pragma omp for schedule(dynamic) nowait
    for (std::int32_t task = 0; task <= (panel.end - next_block_end) / kTile; ++task) {
      if (task > 0) {
        update_row(storage, panel, panel.end - task * kTile);
        continue;
      }
      for (std::int32_t row = next.first; row < next_block_end; row += kTile) update_row(storage, panel, row);
      factor_diagonal_block(next);
    }
  };
  constexpr std::int32_t kBandPerThread = 80;
  constexpr std::size_t kPanelsPerTeam = 4;  // few, so that a team whose cores are shared soon gives way
  for (std::size_t first = 1; first < panels_.size(); first += kPanelsPerTeam) {
    Team team(std::clamp(half_band_ / kBandPerThread, 1, threads));
    team.run([&](int thread) {
      for (std::size_t k = first; k < std::min(first + kPanelsPerTeam, panels_.size()); ++k) {
        if (k > first) team.meet(thread);
        eliminate(panels_[k - 1], panels_[k], team, thread);
      }
    });
  }
  pivots.resize(size_);
  return pivots;
}

void HostBand::substitute(const double* storage, std::vector<double>& vector) const {
  using Tile = Eigen::Matrix<double, kTile, kTile>;
  vector.resize(padded_size());
  const auto part = [&](std::int32_t first) { return Eigen::Matrix<double, kTile, 1>::Map(&vector[first]); };
  const auto tile = [&](std::int32_t row, std::int32_t column) {
    const double* first = storage + at(row, column);
    for (std::size_t line = 0; line < sizeof(Tile); line += 64) prefetch(first, sizeof(Tile) + line);
    return Tile::Map(first);
  };
  for (const Panel& panel : panels_) {
    for (std::int32_t row = panel.first; row < panel.end; row += kTile) {
      const std::int32_t end = std::min(row, panel.first + width_);
      for (std::int32_t column = panel.first; column < end; column += kTile)
        part(row).noalias() -= tile(row, column).lazyProduct(part(column));
      if (row < panel.first + width_) tile(row, row).triangularView<Eigen::Lower>().solveInPlace(part(row));
    }
  }
  for (auto panel = panels_.rbegin(); panel != panels_.rend(); ++panel) {
    const std::int32_t block_end = panel->first + width_;
    const auto carry_back = [&](std::int32_t row) {
      for (std::int32_t column = panel->first; column < std::min(row, block_end); column += kTile) {
        part(column).noalias() -= tile(row, column).transpose().lazyProduct(part(row));
      }
    };
    for (std::int32_t row = block_end; row < panel->end; row += kTile) carry_back(row);  // upward in memory
    for (std::int32_t row = block_end - kTile; row >= panel->first; row -= kTile) {
      tile(row, row).transpose().triangularView<Eigen::Upper>().solveInPlace(part(row));
      carry_back(row);
    }
  }
  vector.resize(size_);
}

}  // namespace cleave::algebra
