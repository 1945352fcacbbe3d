#include "src/results/state_hash.hpp"

#include "kernels/dynamics/engine/ownership.hpp"
#include "topology/core/hasher.hpp"

namespace cleave {
namespace {

/// `write(place, put)` calls `put(value)` with what one row has, which is `words` words in all.
template <class Write>
void hash_rows(const Spread& rows, std::size_t words, const Write& write, Hasher& hasher) {
  if (words == 0) return;
  const std::size_t row_bytes = words * sizeof(std::uint64_t);
  const auto fill = [&](std::int32_t first, std::int32_t end, std::byte* out) {
    parallel_for(end - first, 512, [&](std::int32_t k) {
      write(rows[first + k].place, [next = out + k * row_bytes](const auto& value) mutable {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
      });
    });
  };
  rows.stream(row_bytes, fill, [&](auto /*keys*/, std::span<const std::byte> bytes) {
    for (std::uint64_t word = 0; !bytes.empty(); bytes = bytes.subspan(sizeof word)) {
      std::memcpy(&word, bytes.data(), sizeof word);
      hasher.add_word(word);
    }
  });
}

/// `motion` is a State, or its solid part. Without ranks, each use of a node counts as an element.
void hash_motion(const dynamics::State& state, const auto& motion, Hasher& hasher) {
  const std::size_t per_row = state.part ? nodes_per_element(*state.part) : 1;
  const auto write = [&](std::int32_t row, auto put) {
    for (const NodeId node : std::span(state.nodes.of).subspan(per_row * row, per_row)) {
      put(motion.displacement[node]);
      put(motion.velocity[node]);
    }
  };
  hash_rows(state.part ? own_elements(*state.part) : Spread(state.nodes.of.size()),
            per_row * (state.solid.displacement.empty() ? 4 : 6), write, hasher);
}

void hash_cracks(const dynamics::State& state, Hasher& hasher) {
  constexpr std::size_t kHistoryWords = 3 * std::tuple_size_v<History>;
  const Spread cracks = state.part ? own_cracks(*state.part, state.cohesive) : Spread(state.cohesive.size());
  const auto write = [&](std::int32_t k, auto put) {
    const dynamics::CohesiveElement& crack = state.cohesive[k];
    put(std::array<std::int64_t, 4>{state.part ? whole_facet(*state.part, crack.facet) : crack.facet, crack.inserted_at,
                                    crack.status.broken_at, crack.status.marks});
    put(crack.history);
  };
  hash_rows(cracks, 4 + kHistoryWords, write, hasher);
  const auto& middles = state.solid.middle_history;
  if (cracks.peers().any(!middles.empty()))
    hash_rows(
        cracks, kHistoryWords, [&](std::int32_t k, auto put) { put(middles[k]); }, hasher);
}

void hash_bulk(const dynamics::State& state, Hasher& hasher) {
  if (!state.part) {  // there may be more numbers than a Spread has rows
    for (const double number : state.bulk) hasher.add(number);
    return;
  }
  const std::size_t width = state.bulk.size() / state.part->element_count();
  const auto write = [&](ElementId element, auto put) {
    for (const double number : std::span(state.bulk).subspan(width * element, width)) put(number);
  };
  hash_rows(own_elements(*state.part), width, write, hasher);
}

}  // namespace

std::string state_hash(const dynamics::State& state) {
  Hasher hasher;
  state.solid.displacement.empty() ? hash_motion(state, state, hasher) : hash_motion(state, state.solid, hasher);
  hash_cracks(state, hasher);
  hash_bulk(state, hasher);
  return hasher.text();
}

}  // namespace cleave
