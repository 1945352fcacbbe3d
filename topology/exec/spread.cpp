#include "topology/exec/spread.hpp"

#include <limits>

#include "topology/exec/fetcher.hpp"

namespace cleave {

Spread::Spread(Peers peers, std::vector<Row> own)
    : peers_(peers), own_count_(static_cast<std::int32_t>(own.size())), whole_count_(peers.total(std::ssize(own))) {
  if (!std::ranges::is_sorted(own, {}, &Row::key)) std::ranges::stable_sort(own, {}, &Row::key);
  own.shrink_to_fit();
  rows_ = std::make_shared<const std::vector<Row>>(std::move(own));
}

void Spread::stream(std::size_t row_bytes, const Fill& fill, const Take& take) const {
  constexpr std::int64_t kNoKey = std::numeric_limits<std::int64_t>::max();
  const std::int64_t window = 1 + (1 << 20) / (row_bytes + sizeof(std::int32_t));  // of keys
  std::vector<std::byte> own, all, ordered;
  for (std::int32_t first = 0, end = 0;; first = end) {
    const std::int64_t lowest = peers_.lowest(first < own_count_ ? (*this)[first].key : kNoKey);
    if (lowest == kNoKey) return;
    std::vector<std::int32_t> keys;
    for (; end < own_count_ && (*this)[end].key < lowest + window; ++end) keys.push_back((*this)[end].key);
    own.resize(row_bytes * keys.size());
    fill(first, end, own.data());
    if (peers_.is_alone()) {
      take(keys, own);
      continue;
    }

    keys = peers_.to_first(std::move(keys));
    all = peers_.to_first(own);
    if (!peers_.is_first()) continue;
    const auto order = sort_into_buckets<std::int32_t>(window, [&](auto put) {
      for (std::int32_t k = 0; k < std::ssize(keys); ++k) put(static_cast<std::int32_t>(keys[k] - lowest), k);
    });
    std::vector<std::int32_t> ordered_keys(keys.size());
    ordered.resize(all.size());
    for (std::size_t k = 0; k < keys.size(); ++k) {
      ordered_keys[k] = keys[order.items[k]];
      std::memcpy(&ordered[row_bytes * k], &all[row_bytes * order.items[k]], row_bytes);
    }
    take(ordered_keys, ordered);
  }
}

/// Each rank counts the keys of one slab of their range.
std::int32_t number_keys(Peers peers, std::vector<std::int32_t>& keys) {
  const std::int32_t slab = 1 + peers.highest(keys.empty() ? 0 : std::ranges::max(keys)) / peers.count();
  std::vector<Wanted> wanted(keys.size());
  for (std::int32_t k = 0; k < std::ssize(keys); ++k) wanted[k] = {k, keys[k] / slab, keys[k] % slab};
  std::vector<std::int32_t> numbers(slab);
  const Fetcher fetcher(peers, wanted, slab, [&](std::int32_t key) {
    numbers[key] = 1;
    return key;
  });
  const std::int32_t count = std::reduce(numbers.begin(), numbers.end());
  std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), peers.total_before(count));
  keys = fetcher.rows_of(numbers);
  return peers.total(count);
}

}  // namespace cleave
