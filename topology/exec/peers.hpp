#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <type_traits>

#include "topology/core/buckets.hpp"
#include "topology/exec/ranks.hpp"

namespace cleave {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

/// What the ranks do together outside the steps. Every rank must make the same calls, in the same order. A process that
/// is alone is the first and only rank, so the same code serves it at no cost.
class Peers {
 public:
  Peers() = default;
  explicit Peers(Ranks* ranks) : ranks_(ranks) {}

  [[nodiscard]] Ranks* ranks() const { return ranks_; }
  [[nodiscard]] bool is_alone() const { return ranks_ == nullptr; }
  [[nodiscard]] int own() const { return is_alone() ? 0 : ranks_->own(); }
  [[nodiscard]] int count() const { return is_alone() ? 1 : ranks_->count(); }
  [[nodiscard]] bool is_first() const { return own() == 0; }

  template <Plain T>
  [[nodiscard]] T of_first(T value) const {
    if (!is_alone()) ranks_->broadcast(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  template <Plain T>
  [[nodiscard]] std::vector<T> of_first(std::vector<T> values) const {
    values.resize(of_first(values.size()));
    if (!is_alone()) ranks_->broadcast(std::as_writable_bytes(std::span(values)));
    return values;
  }

  template <Plain T>
  [[nodiscard]] std::vector<T> of_each(const T& value) const {
    std::vector<T> all(count(), value);
    if (!is_alone()) ranks_->gather(std::as_bytes(std::span(&value, 1)), std::as_writable_bytes(std::span(all)));
    return all;
  }
  /// `join(a, b)` gives what two values come to.
  template <Plain T, class Join>
  [[nodiscard]] T fold(const T& value, const Join& join) const {
    if (is_alone()) return value;
    const std::vector<T> all = of_each(value);
    return std::accumulate(all.begin() + 1, all.end(), all[0], join);
  }
  template <Plain T>
  [[nodiscard]] T highest(T value) const {
    return fold(value, [](T a, T b) { return std::max(a, b); });
  }
  template <Plain T>
  [[nodiscard]] T lowest(T value) const {
    return fold(value, [](T a, T b) { return std::min(a, b); });
  }
  template <Plain T>
  [[nodiscard]] T total(T value) const {
    return fold(value, std::plus<T>{});
  }
  /// Over the ranks before this one.
  [[nodiscard]] std::int32_t total_before(std::int32_t value) const {
    const std::vector<std::int32_t> all = of_each(value);
    return std::reduce(all.begin(), all.begin() + own());
  }
  [[nodiscard]] bool any(bool holds) const { return highest(holds ? 1 : 0) != 0; }

  /// Each value becomes the highest that any rank has there, with their bits read as signed integers. That is also the
  /// order of floats that are not negative.
  template <Plain T>
  void raise(std::vector<T>& values) const {
    static_assert(sizeof(T) == sizeof(std::int32_t));
    if (!is_alone()) ranks_->raise_to_highest({reinterpret_cast<std::int32_t*>(values.data()), values.size()});
  }

  /// Gives each rank its bucket, and returns a bucket from each.
  template <Plain T>
  [[nodiscard]] Buckets<T> swap_lists(Buckets<T> lists) const {
    if (is_alone()) return lists;
    return send(lists.items, Portions::of(lists.first));
  }
  /// The same for what `produce(put)` addresses with `put(rank, item)`. It is called twice.
  template <Plain T, class Produce>
  [[nodiscard]] Buckets<T> deliver(const Produce& produce) const {
    return swap_lists(sort_into_buckets<T>(count(), produce));
  }
  /// The ranks' lists end to end. The others get none.
  template <Plain T>
  [[nodiscard]] std::vector<T> to_first(std::vector<T> list) const {
    if (is_alone()) return list;
    Portions portions{std::vector<std::int32_t>(count()), std::vector<std::int32_t>(count())};
    portions.sizes[0] = static_cast<std::int32_t>(list.size());
    return send(list, portions).items;
  }
  template <Plain T>
  [[nodiscard]] std::vector<T> to_all(std::vector<T> list) const {
    if (is_alone()) return list;
    return send(list, {std::vector(count(), 0), std::vector(count(), static_cast<std::int32_t>(list.size()))}).items;
  }

 private:
  template <class T>
  [[nodiscard]] Buckets<T> send(const std::vector<T>& items, const Portions& portions) const {
    Buckets<T> taken{.first = std::vector<std::int32_t>(count() + 1)};
    std::ranges::copy(ranks_->swap_sizes(portions.sizes), taken.first.begin() + 1);
    std::partial_sum(taken.first.begin(), taken.first.end(), taken.first.begin());
    taken.items.resize(taken.first.back());
    ranks_->swap_rows(sizeof(T), items.data(), portions, taken.items.data(), Portions::of(taken.first));
    return taken;
  }

  Ranks* ranks_ = nullptr;
};

}  // namespace cleave
