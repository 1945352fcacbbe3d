#pragma once

#include <array>
#include <vector>

#include "kernels/dynamics/engine/engine.hpp"

// Most of a State is tables, each of which has a row for every node, or every crack, and so on. A rank gets some of the
// rows, and gives back those that it owns.

namespace cleave::ranks {

enum RowKind { kNodeRows, kCrackRows, kElementRows, kSiteRows, kDashpotRows, kRowKinds };

using RowLists = std::array<std::vector<std::int32_t>, kRowKinds>;
using RowCounts = std::array<std::size_t, kRowKinds>;

RowCounts count_rows(const Problem& problem, const dynamics::State& state);

/// Those rows of the tables, and what all ranks know alike. It leaves out the nodes' labels, and the lists that name
/// their own places: the work, the wet facets and the forces of contact.
dynamics::State pick_rows(const dynamics::State& from, const RowCounts& counts, const RowLists& rows);

/// The way back, for the tables alone.
void place_rows(const dynamics::State& picked, const RowLists& rows, const RowCounts& counts, dynamics::State& into);

/// The same two for one table, which may be empty.
template <class T>
std::vector<T> pick_rows(const std::vector<T>& from, std::size_t count, const std::vector<std::int32_t>& rows) {
  std::vector<T> picked;
  if (from.empty() || rows.empty()) return picked;
  const std::size_t width = from.size() / count;
  picked.resize(width * rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) std::copy_n(&from[width * rows[k]], width, &picked[width * k]);
  return picked;
}

template <class T>
void place_rows(const std::vector<T>& picked, const std::vector<std::int32_t>& rows, std::size_t count,
                std::vector<T>& into) {
  if (picked.empty()) return;
  const std::size_t width = picked.size() / rows.size();
  into.resize(width * count);
  for (std::size_t k = 0; k < rows.size(); ++k) std::copy_n(&picked[width * k], width, &into[width * rows[k]]);
}

}  // namespace cleave::ranks
