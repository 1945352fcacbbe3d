#include "src/run/sweep/memory_turns.hpp"

namespace cleave::sweeps {

MemoryTurns::Turn::Turn(MemoryTurns& turns, MemoryNeed need) : turns_(turns), need_(need) {
  std::unique_lock lock(turns.mutex_);
  const std::int64_t ticket = turns.asked_++;
  MemoryNeed& taken = turns.taken_;
  turns.changed_.wait(lock, [&] {
    return ticket == turns.admitted_ &&
           (turns.running_ == 0 || turns.fits(taken.solver + need.solver, taken.host + need.host));
  });
  ++turns.admitted_;
  ++turns.running_;
  taken = {taken.solver + need.solver, taken.host + need.host};
  turns.changed_.notify_all();
}

MemoryTurns::Turn::~Turn() {
  const std::scoped_lock lock(turns_.mutex_);
  --turns_.running_;
  turns_.taken_ = {turns_.taken_.solver - need_.solver, turns_.taken_.host - need_.host};
  turns_.changed_.notify_all();
}

std::size_t MemoryTurns::fitting(MemoryNeed need, std::size_t most) const {
  auto count = static_cast<std::int64_t>(most);
  while (count > 1 && !fits(count * need.solver, count * need.host)) --count;
  return static_cast<std::size_t>(std::max<std::int64_t>(count, 1));
}

bool MemoryTurns::fits(std::int64_t solver, std::int64_t host) const {
  return is_one_memory_ ? solver + host <= room_.host : solver <= room_.solver && host <= room_.host;
}

}  // namespace cleave::sweeps
