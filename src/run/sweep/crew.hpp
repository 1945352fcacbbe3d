#pragma once

#include <atomic>
#include <functional>

namespace cleave::sweeps {

/// Calls `work(worker)` on that many new threads, and meanwhile `watch` on this one, twenty times a second and once
/// more at the end. If any of them throws, it sets `stop`, waits for the threads, and throws the first exception.
void work_and_watch(std::size_t workers, const std::function<void(std::size_t)>& work,
                    const std::function<void()>& watch, std::atomic<bool>& stop);

}  // namespace cleave::sweeps
