#pragma once

#include <cstring>
#include <memory>
#include <utility>

#include "topology/core/errors.hpp"
#include "topology/core/prepared_loop.hpp"
#include "topology/exec/peers.hpp"

namespace cleave {

/// The rows of a table that is spread over the ranks, as one of them knows it. Each row has one owner, and a key that
/// gives its order in the whole. The first rank can go through them in that order without ever holding many.
///
/// All ranks make the same calls. It is cheap to copy.
class Spread {
 public:
  struct Row {
    std::int32_t key;    // rows may share one if they have the same owner
    std::int32_t place;  // in its owner's tables
  };

  Spread() = default;
  /// A table that this process has to itself. A row's key is its place.
  explicit Spread(std::size_t count) : own_count_(static_cast<std::int32_t>(count)), whole_count_(own_count_) {
    CLEAVE_EXPECT(std::in_range<std::int32_t>(count));
  }
  Spread(Peers peers, std::vector<Row> own);

  [[nodiscard]] Peers peers() const { return peers_; }
  [[nodiscard]] std::int32_t own_count() const { return own_count_; }
  [[nodiscard]] std::int64_t whole_count() const { return whole_count_; }
  /// This rank's, in order.
  Row operator[](std::int32_t k) const { return rows_ ? (*rows_)[k] : Row{k, k}; }

  /// Writes the bytes of this rank's rows from `first` to before `end`.
  using Fill = std::function<void(std::int32_t first, std::int32_t end, std::byte* out)>;
  using Take = std::function<void(std::span<const std::int32_t> keys, std::span<const std::byte> rows)>;
  /// The first rank takes all the rows in order, about a megabyte at a time.
  void stream(std::size_t row_bytes, const Fill& fill, const Take& take) const;

  /// Fills each row with what `value_of(place)` gives. Several threads call that at once.
  template <class ValueOf>
  [[nodiscard]] Fill filling(ValueOf value_of) const {
    return [rows = *this, value_of](std::int32_t first, std::int32_t end, std::byte* out) {
      parallel_for(end - first, 2048, [&](std::int32_t k) {
        const auto value = value_of(rows[first + k].place);
        std::memcpy(out + k * sizeof value, &value, sizeof value);
      });
    };
  }

  /// As for_each_prepared. A row's owner calls `prepare(place)`, and the first rank `use(key, prepared)`.
  template <class Prepare, class Use>
  void for_each_in_order(const Prepare& prepare, const Use& use) const {
    if (!rows_) return for_each_prepared(own_count_, prepare, use);
    std::invoke_result_t<Prepare, std::int32_t> value{};
    stream(sizeof value, filling(std::cref(prepare)),
           [&](std::span<const std::int32_t> keys, std::span<const std::byte> bytes) {
             for (std::size_t k = 0; k < keys.size(); ++k) {
               std::memcpy(&value, &bytes[k * sizeof value], sizeof value);
               use(keys[k], value);
             }
           });
  }

  /// All ranks get the values of the rows whose keys are multiples of `stride`, in order.
  template <class ValueOf>
  [[nodiscard]] auto every(std::int32_t stride, const ValueOf& value_of) const {
    using Picked = std::invoke_result_t<ValueOf, std::int32_t>;
    struct Keyed {
      std::int32_t key;
      Picked value;
    };
    std::vector<Keyed> picked;
    for (std::int32_t k = 0; k < own_count_; k += rows_ ? 1 : stride) {
      if (const auto [key, place] = (*this)[k]; key % stride == 0) picked.push_back({key, value_of(place)});
    }
    picked = peers_.to_all(std::move(picked));
    std::ranges::sort(picked, {}, &Keyed::key);
    std::vector<Picked> values(picked.size());
    std::ranges::transform(picked, values.begin(), &Keyed::value);
    return values;
  }

 private:
  Peers peers_;
  std::shared_ptr<const std::vector<Row>> rows_;
  std::int32_t own_count_ = 0;
  std::int64_t whole_count_ = 0;
};

/// Turns keys into numbers from 0 that are in the same order over all ranks, and returns how many there are. Keys may
/// repeat, on any rank.
std::int32_t number_keys(Peers peers, std::vector<std::int32_t>& keys);

}  // namespace cleave
