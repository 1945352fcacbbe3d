#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "topology/exec/exact_sum.hpp"

namespace cleave {

/// What one rank has spent on its steps' messages.
struct Traffic {
  std::int64_t sent_bytes = 0;
  double waiting_seconds = 0;
};

/// The rows of an array that go to each rank, or come from it.
struct Portions {
  std::vector<std::int32_t> starts, sizes;

  /// As Buckets::first has them.
  static Portions of(const std::vector<std::int32_t>& first) {
    Portions portions{first, std::vector<std::int32_t>(first.size() - 1)};
    for (std::size_t rank = 0; rank + 1 < first.size(); ++rank) portions.sizes[rank] = first[rank + 1] - first[rank];
    return portions;
  }
};

/// The processes that share a run, as one of them sees them. Only the thread that started them may call it. If one of
/// them dies, whatever launched them ends the others.
class Ranks {
 public:
  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int own() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  /// Whether the messages of a channel may lie in a GPU's memory.
  [[nodiscard]] virtual bool reaches_gpus() const = 0;
  [[nodiscard]] virtual Traffic traffic() const = 0;

  // A channel's messages travel while the rank goes on. A message may be shorter than the room for it.
  virtual void start_sending(int channel, int to, std::span<const std::byte> message) = 0;
  virtual void start_receiving(int channel, int from, std::span<std::byte> room) = 0;
  /// Waits for all of those, and returns the size of each that came in.
  virtual std::vector<std::size_t> finish(int channel) = 0;

  // Every rank makes these calls, in the same order.
  virtual void raise_to_highest(std::span<std::int32_t> values) = 0;
  virtual void add_up(std::span<PartialSum> sums) = 0;
  virtual void add_up(std::span<std::int32_t> counts) = 0;
  /// Each rank's message is of one size, and each gets them all.
  virtual void gather(std::span<const std::byte> own, std::span<std::byte> all) = 0;
  /// Gives each rank its number, and returns one from each.
  virtual std::vector<std::int32_t> swap_sizes(std::span<const std::int32_t> sizes) = 0;
  virtual void swap_rows(std::size_t row_bytes, const void* sent, const Portions& to, void* room,
                         const Portions& from) = 0;
  /// From rank 0. It gives up its core if the wait is long.
  virtual void broadcast(std::span<std::byte> message) = 0;
};

}  // namespace cleave
