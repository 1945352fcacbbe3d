#pragma once

#include "topology/core/errors.hpp"
#include "topology/exec/peers.hpp"

namespace cleave {

/// A row that some rank keeps, which knows it by a key.
struct Wanted {
  std::int32_t place;  // where it is to go
  std::int32_t rank, key;
};

/// Brings the rows of tables from the ranks that keep them to those that want them. All ranks make the same calls.
class Fetcher {
 public:
  /// This rank's tables have `rows` rows, of which `row_of(key)` finds the one that is asked for.
  template <class RowOf>
  Fetcher(Peers peers, const std::vector<Wanted>& wanted, std::size_t rows, const RowOf& row_of)
      : peers_(peers),
        rows_(rows),
        places_(sort_into_buckets<std::int32_t>(peers.count(),
                                                [&](auto put) {
                                                  for (const Wanted& row : wanted) put(row.rank, row.place);
                                                })),
        asked_(peers.deliver<std::int32_t>([&](auto put) {
          for (const Wanted& row : wanted) put(row.rank, row.key);
        })) {
    CLEAVE_EXPECT(!peers.is_alone());
    for (std::int32_t& key : asked_.items) key = row_of(key);
  }

  /// What `value_of(row)` gives on the rank that keeps each. The places must run from 0 without a gap.
  template <class ValueOf>
  [[nodiscard]] auto values(const ValueOf& value_of) const {
    using T = std::invoke_result_t<ValueOf, std::int32_t>;
    return in_places(1, carry<T>(1, [&](std::int32_t row, T* out) { *out = value_of(row); }));
  }

  /// The same for a table with any number of values in a row. One that is empty on all ranks stays so.
  template <Plain T>
  [[nodiscard]] std::vector<T> rows_of(const std::vector<T>& table) const {
    const std::size_t width = width_of(table);
    return in_places(width, carry_rows(width, table));
  }

  /// Where the places are other rows of the same table.
  template <Plain T>
  void fill(std::vector<T>& table) const {
    const std::size_t width = width_of(table);
    place(width, carry_rows(width, table), table);
  }

  template <class T>
  struct Placed {
    std::int32_t place;
    T item;
  };

  /// The items of a list that belong to the wanted rows, in the order of their places. `row_of(item)` gives its row.
  template <Plain T, class RowOf>
  [[nodiscard]] std::vector<Placed<T>> items_of(const std::vector<T>& list, const RowOf& row_of) const {
    const auto by_row = sort_into_buckets<const T*>(list.empty() ? 0 : rows_, [&](auto put) {
      for (const T& item : list) put(row_of(item), &item);
    });
    auto taken = peers_.deliver<Placed<T>>([&](auto put) {
      for (int rank = 0; rank < peers_.count() && !list.empty(); ++rank) {
        for (std::int32_t k = 0; k < asked_.size(rank); ++k) {
          for (const T* item : by_row[asked_[rank][k]]) put(rank, Placed<T>{k, *item});
        }
      }
    });
    for (int rank = 0; rank < peers_.count(); ++rank) {
      for (std::int32_t k = taken.first[rank]; k < taken.first[rank + 1]; ++k)
        taken.items[k].place = places_[rank][taken.items[k].place];
    }
    std::ranges::stable_sort(taken.items, {}, &Placed<T>::place);
    return std::move(taken.items);
  }

 private:
  [[nodiscard]] std::size_t width_of(const auto& table) const {
    const std::size_t width = peers_.highest(table.empty() ? 0 : table.size() / rows_);
    CLEAVE_EXPECT(asked_.items.empty() || table.size() == width * rows_);
    return width;
  }

  /// The wanted rows, by the rank that keeps them.
  template <Plain T, class Read>
  [[nodiscard]] std::vector<T> carry(std::size_t width, const Read& read) const {
    if (width == 0) return {};
    std::vector<T> sent(width * asked_.items.size()), taken(width * places_.items.size());
    for (std::size_t k = 0; k < asked_.items.size(); ++k) read(asked_.items[k], &sent[width * k]);
    peers_.ranks()->swap_rows(width * sizeof(T), sent.data(), Portions::of(asked_.first), taken.data(),
                              Portions::of(places_.first));
    return taken;
  }

  template <class T>
  [[nodiscard]] std::vector<T> carry_rows(std::size_t width, const std::vector<T>& table) const {
    return carry<T>(width, [&](std::int32_t row, T* out) { std::copy_n(&table[width * row], width, out); });
  }

  template <class T>
  void place(std::size_t width, const std::vector<T>& taken, std::vector<T>& into) const {
    for (std::size_t k = 0; width * k < taken.size(); ++k)
      std::copy_n(&taken[width * k], width, &into[width * places_.items[k]]);
  }

  template <class T>
  [[nodiscard]] std::vector<T> in_places(std::size_t width, const std::vector<T>& taken) const {
    std::vector<T> placed(taken.size());
    place(width, taken, placed);
    return placed;
  }

  Peers peers_;
  std::size_t rows_;
  Buckets<std::int32_t> places_, asked_;  // by the rank that keeps them, and that which wants them
};

}  // namespace cleave
