#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <span>
#include <vector>

#include "topology/exec/block_sum.hpp"

// How one CPU thread works through a run of items. It overlaps few waits for memory by itself, and none across a branch
// that it cannot predict. So items are chosen with no branch, and what they read is asked for early.
//
// Work that has a faster way to the same effect may overload visit_run, add_run, find_items, bits_due or update_items.
// They are flattened, since in a large translation unit the compiler stops inlining even the vector operators.
namespace cleave {

/// Work that reads scattered memory specializes this, and adds a static `ask<kLevel>(work, item)`. Each level may read
/// what those before it asked for. It is given only items that this thread has yet to visit.
template <class Work>
struct Prefetches {
  static constexpr int kLevels = 0, kTurnsEachLevel = 0;
};

/// Each level asks for the item whose turn lies so far after this one, if that is in the run.
template <int kLevel = 1, class Work, class ItemAt>
[[gnu::always_inline]] inline void prefetch_ahead(const Work& work, std::int32_t turn, std::int32_t first,
                                                  std::int32_t end, const ItemAt& item_at) {
  constexpr int kLevels = Prefetches<Work>::kLevels;
  if constexpr (kLevel <= kLevels) {
    const std::int32_t later = turn + (kLevels + 1 - kLevel) * Prefetches<Work>::kTurnsEachLevel;
    if (static_cast<std::uint32_t>(later - first) < static_cast<std::uint32_t>(end - first))
      Prefetches<Work>::template ask<kLevel>(work, item_at(later));
    prefetch_ahead<kLevel + 1>(work, turn, first, end, item_at);
  }
}

/// Calls `visit(turn)` for each turn of a run, after the prefetches for `item_at(turn)`.
template <class Work, class ItemAt, class Visit>
void take_turns(const Work& work, std::int32_t first, std::int32_t end, const ItemAt& item_at, const Visit& visit) {
  for (std::int32_t turn = first - Prefetches<Work>::kLevels * Prefetches<Work>::kTurnsEachLevel; turn < end; ++turn) {
    prefetch_ahead(work, turn, first, end, item_at);
    if (turn >= first) visit(turn);
  }
}

/// Of `for_each`.
template <class Work>
[[gnu::flatten, gnu::noinline]] void visit_run(std::int32_t first, std::int32_t end, const Work& work) {
  take_turns(work, first, end, std::identity{}, work);
}

/// Of `sum`.
template <class Terms, std::size_t kSums>
[[gnu::flatten, gnu::noinline]] void add_run(std::int32_t first, std::int32_t end, const Terms& terms,
                                             BlockedSums<kSums>& sums) {
  take_turns(terms, first, end, std::identity{}, [&](std::int32_t item) { sums.add(terms(item)); });
}

inline constexpr std::int32_t kItemsAtOnce = 2048;

template <class Work, class Visit>
[[gnu::flatten, gnu::noinline]] void visit_items(const Work& work, std::span<const std::int32_t> items,
                                                 const Visit& visit) {
  take_turns(
      work, 0, static_cast<std::int32_t>(items.size()), [&](std::int32_t turn) { return items[turn]; },
      [&](std::int32_t turn) { visit(items[turn]); });
}

inline constexpr std::int32_t kItemsInWord = 64;

/// A bit for each of at most kItemsInWord items, set where it is chosen.
template <class IsChosen>
[[gnu::always_inline]] inline std::uint64_t bits_where(std::int32_t first, std::int32_t end,
                                                       const IsChosen& is_chosen) {
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (std::int64_t item = end - 1; item >= first; --item)
    bits = 2 * bits + (is_chosen(static_cast<std::int32_t>(item)) ? 1 : 0);
  return bits;
}

/// Calls `visit(item)` for each whose bit is set. `bits_of(first, end)` gives a word of them.
template <class BitsOf, class Visit>
[[gnu::always_inline]] inline void for_each_bit(std::int32_t first, std::int32_t end, const BitsOf& bits_of,
                                                const Visit& visit) {
  for (; first < end; first += kItemsInWord) {
    for (std::uint64_t bits = bits_of(first, first + std::min(end - first, kItemsInWord)); bits != 0; bits &= bits - 1)
      visit(first + std::countr_zero(bits));
  }
}

/// Gives `take` the chosen items in batches, which it may overwrite.
template <class BitsOf, class Take>
[[gnu::flatten, gnu::noinline]] void take_chosen(std::int32_t first, std::int32_t end, BitsOf bits_of,
                                                 const Take& take) {
  while (first < end) {
    std::int32_t items[2 * kItemsAtOnce];
    std::size_t count = 0;
    while (first < end && count < kItemsAtOnce) {
      const std::int32_t stop = first + std::min(end - first, kItemsAtOnce);
      for_each_bit(first, stop, bits_of, [&](std::int32_t item) { items[count++] = item; });
      first = stop;
    }
    take(std::span(items, count));
  }
}

template <class Work, class IsChosen, class Visit>
void visit_chosen(const Work& work, std::int32_t first, std::int32_t end, const IsChosen& is_chosen,
                  const Visit& visit) {
  // A copy, so that no store can be thought to change what it holds.
  const auto are_chosen = [is_chosen](std::int32_t from, std::int32_t to) { return bits_where(from, to, is_chosen); };
  take_chosen(first, end, are_chosen, [&](std::span<const std::int32_t> items) { visit_items(work, items, visit); });
}

/// Of `iterate`, like the next.
template <class Method>
std::uint64_t bits_due(const Method& method, int iteration, std::int32_t first, std::int32_t end) {
  return bits_where(first, end, [&](std::int32_t item) { return method.is_due(iteration, item); });
}

template <class Method>
void update_items(const Method& method, int iteration, std::span<const std::int32_t> items) {
  visit_items(method, items, [&](std::int32_t item) { method.update(iteration, item); });
}

/// Updates the items that are due, and adds to the list those that then have news.
template <class Method>
void update_run(std::int32_t first, std::int32_t end, const Method& method, int iteration,
                std::vector<std::int32_t>& with_news) {
  const auto are_due = [method, iteration](std::int32_t from, std::int32_t to) {
    return bits_due(method, iteration, from, to);
  };
  take_chosen(first, end, are_due, [&](std::span<std::int32_t> items) {
    update_items(method, iteration, items);
    std::int32_t kept = 0;
    for (const std::int32_t item : items) {
      items[kept] = item;
      kept += method.has_news(item) ? 1 : 0;
    }
    with_news.insert(with_news.end(), items.begin(), items.begin() + kept);
  });
}

struct Finding {
  std::int32_t item;
  int kind;  // as `find` returned it
};

/// Of `collect`. Lists what `work.find` finds among at most kItemsAtOnce items, and returns their count.
template <class Work>
std::int32_t find_items(const Work& work, std::int32_t first, std::int32_t end, Finding* findings) {
  std::int32_t count = 0;
  for (std::int32_t item = first; item < end; ++item) {
    findings[count] = {item, static_cast<int>(work.find(item))};
    count += findings[count].kind != 0 ? 1 : 0;
  }
  return count;
}

/// From `place` on. What `collect` prefetches is for this.
template <class Work>
[[gnu::flatten, gnu::noinline]] void put_findings(const Work& work, std::int32_t place,
                                                  std::span<const Finding> findings) {
  using Kind = decltype(work.find(0));
  take_turns(
      work, 0, static_cast<std::int32_t>(findings.size()), [&](std::int32_t turn) { return findings[turn].item; },
      [&](std::int32_t turn) { work.put(place + turn, findings[turn].item, static_cast<Kind>(findings[turn].kind)); });
}

}  // namespace cleave
