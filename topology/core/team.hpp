#pragma once

#include <omp.h>

namespace cleave {

/// The OpenMP threads of one parallel loop: as many as are wanted, unless TeamSize finds that they share their cores.
/// So no result may depend on their number.
class Team {
 public:
  explicit Team(int wanted);

  [[nodiscard]] int size() const { return size_; }

  /// Calls `work(thread)` on each thread. It must not throw.
  template <class Work>
  void run(const Work& work) {
#pragma omp parallel num_threads(size_)
    {
      const int thread = omp_get_thread_num();
      if (thread == 0) end_waiting();
      work(thread);
      if (thread == 0) end_working();
    }
    end_waiting();
    report();
  }

  /// A barrier within `run`.
  void meet(int thread) {
    if (thread == 0) end_working();
#pragma omp barrier
    if (thread != 0) return;
    end_waiting();
    report();
  }

 private:
  void end_working();
  void end_waiting();
  void report();

  int size_ = 1;
  // Only the leader uses these, so they keep off the cache lines that the others read.
  alignas(64) double since_ = 0;
  double worked_ = 0;
  double waited_ = 0;
};

}  // namespace cleave
