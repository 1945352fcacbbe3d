#pragma once

#include <array>
#include <cstring>
#include <map>
#include <string>

#include "kernels/dynamics/engine/state.hpp"
#include "topology/exec/spread.hpp"

namespace cleave {

/// What the long lists of a state have an entry for.
enum class RowsOf { kNodes, kCracks, kElements, kSites, kDashpots, kWorkRecords, kWetFacets, kForces };

/// Which entries of those lists a rank writes. It is empty without ranks.
using StateRows = std::map<RowsOf, std::pair<Spread, std::size_t>>;  // and how many rows the rank has

/// Also gives a rank's share the whole's ids.
StateRows rows_in_whole(dynamics::State& state);

/// Hands `put` the bytes of each number. Where ranks share the state, the first gets them all.
template <class Put>
class CheckpointWriter {
 public:
  /// If it `only_counts`, the bytes that `put` is told of may not be there.
  CheckpointWriter(const StateRows& rows, bool only_counts, Put put)
      : rows_(rows), only_counts_(only_counts), put_(put) {}

  template <class... Numbers>
  void operator()(const Numbers&... numbers) {
    static_assert(((std::is_arithmetic_v<Numbers> || std::is_enum_v<Numbers>)&&...));
    (write(&numbers, sizeof numbers), ...);
  }

  template <class List, class Each>
  void list(const List& items, const Each& each) {
    (*this)(std::uint64_t{items.size()});
    for (const auto& item : items) each(item);
  }

  template <class List, class Each>
  void list(RowsOf kind, const List& items, const Each& each) {
    (*this)(std::uint64_t{rows_.empty() ? items.size() : width_of(kind, items) * rows_.at(kind).first.whole_count()});
    more_of(kind, items, each);
  }

  /// Further numbers of a list that has been written.
  template <class List, class Each>
  void more_of(RowsOf kind, const List& items, const Each& each) {
    if (rows_.empty()) {
      for (const auto& item : items) each(item);
      return;
    }
    const Spread& rows = rows_.at(kind).first;
    const std::size_t width = width_of(kind, items);
    std::array<std::byte, sizeof items[0]> sample{};
    const typename List::value_type blank{};
    const std::size_t row_bytes = width * diverted(sample.data(), [&] { each(blank); });
    if (only_counts_ || width == 0) return put_(sample.data(), row_bytes * rows.whole_count());
    const auto fill = [&](std::int32_t first, std::int32_t end, std::byte* out) {
      diverted(out, [&] {
        for (std::int32_t k = first; k < end; ++k) std::for_each_n(&items[width * rows[k].place], width, each);
      });
    };
    rows.stream(row_bytes, fill, [&](auto /*keys*/, auto bytes) { put_(bytes.data(), bytes.size()); });
  }

  void settings(const std::map<std::string, std::string>& settings) {
    list(settings, [&](const auto& entry) {
      list(entry.first, std::ref(*this));
      list(entry.second, std::ref(*this));
    });
  }

 private:
  void write(const void* number, std::size_t bytes) {
    if (diversion_ == nullptr) return put_(number, bytes);
    std::memcpy(diversion_, number, bytes);
    diversion_ += bytes;
  }

  /// What `work` writes goes to `out`. Returns its size.
  template <class Work>
  std::size_t diverted(std::byte* out, const Work& work) {
    diversion_ = out;
    work();
    return std::exchange(diversion_, nullptr) - out;
  }

  [[nodiscard]] std::size_t width_of(RowsOf kind, const auto& items) const {
    const auto& [rows, count] = rows_.at(kind);
    return rows.peers().highest(items.empty() ? 0 : items.size() / count);
  }

  const StateRows& rows_;
  bool only_counts_;
  Put put_;
  std::byte* diversion_ = nullptr;
};

}  // namespace cleave
