#pragma once

#include <condition_variable>
#include <mutex>

#include "src/run/stages/memory_need.hpp"

namespace cleave::sweeps {

/// Lets runs begin, in the order in which they ask, when there is memory for them beside those that are running.
class MemoryTurns {
 public:
  /// On a CPU the solver's memory is the host's too.
  MemoryTurns(MemoryNeed room, bool is_one_memory) : room_(room), is_one_memory_(is_one_memory) {}

  /// Holds a share of the memory for as long as it lives. A run that needs more than all of it runs alone.
  class Turn {
   public:
    Turn(MemoryTurns& turns, MemoryNeed need);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

   private:
    MemoryTurns& turns_;
    MemoryNeed need_;
  };

  /// A need that leaves no room for any other.
  [[nodiscard]] MemoryNeed everything() const { return {room_.solver + 1, room_.host + 1}; }
  /// How many runs of this size fit at once; at least one, and at most `most`.
  [[nodiscard]] std::size_t fitting(MemoryNeed need, std::size_t most) const;

 private:
  [[nodiscard]] bool fits(std::int64_t solver, std::int64_t host) const;

  MemoryNeed room_;
  bool is_one_memory_;
  std::mutex mutex_;
  std::condition_variable changed_;
  MemoryNeed taken_;
  std::int64_t asked_ = 0, admitted_ = 0, running_ = 0;
};

}  // namespace cleave::sweeps
