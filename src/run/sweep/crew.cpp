#include "src/run/sweep/crew.hpp"

#include <future>
#include <vector>

#include "topology/exec/host_cores.hpp"

namespace cleave::sweeps {

void work_and_watch(std::size_t workers, const std::function<void(std::size_t)>& work,
                    const std::function<void()>& watch, std::atomic<bool>& stop) {
  constexpr std::chrono::milliseconds kBetweenLooks{50};
  const auto stop_if_it_throws = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      stop = true;
      throw;
    }
  };
  std::vector<std::future<void>> threads;  // each waits for its thread as it is destroyed
  stop_if_it_throws([&] {
    for (std::size_t worker = 0; worker < workers; ++worker) {
      threads.push_back(std::async(std::launch::async, [&, worker] {
        unbind_thread();
        stop_if_it_throws([&] { work(worker); });
      }));
    }
    for (std::future<void>& thread : threads) {
      while (thread.wait_for(kBetweenLooks) != std::future_status::ready) watch();
    }
    watch();
  });
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace cleave::sweeps
