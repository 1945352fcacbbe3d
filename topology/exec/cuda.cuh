#pragma once

#include <cuda_runtime.h>

#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "topology/exec/cuda_kernels.cuh"
#include "topology/exec/gpu_lane.cuh"

namespace cleave {

/// A kernel's limit is the whole process's, so it is only ever raised.
template <class Kernel>
void allow_shared_bytes(Kernel kernel, std::size_t bytes) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, kernel));
  if (static_cast<int>(bytes) <= attributes.maxDynamicSharedSizeBytes) return;
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)));
}

/// Captures share it. A call that waits for the whole device must own it, since that would spoil any thread's capture.
inline std::shared_mutex& capture_mutex() {
  static std::shared_mutex mutex;
  return mutex;
}

/// Queues launches on one stream of one GPU. Only download and wait block the host. Any thread may call it, one at a
/// time.
class CudaExec {
 public:
  static constexpr bool kOnHost = false;
  static constexpr bool kChecksBounds = false;

  CudaExec(int device, bool profile) : device_(device), profile_(profile) {
    make_current();
    check_cuda(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device));
    int major = 0;
    check_cuda(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    overlaps_launches_ = major >= 9 && !profile;
    if (GpuCompany::is_kept()) {
      lane_ = GpuLane::take(device);
      stream_ = lane_->stream();
      crowd_ = lane_->crowd();
    } else {
      check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    }
    tickets_ = static_cast<unsigned*>(take_memory(kTicketBytes));
    clear(tickets_, kTicketBytes);
  }
  CudaExec(const CudaExec&) = delete;
  CudaExec& operator=(const CudaExec&) = delete;
  ~CudaExec() {
    cudaSetDevice(device_);
    cudaStreamSynchronize(stream_);
    for (const auto& [key, graph] : graphs_) cudaGraphExecDestroy(graph);
    for (cudaEvent_t event : events_) cudaEventDestroy(event);
    give_back(cub_space_);
    give_back(tickets_);
    if (!lane_) cudaStreamDestroy(stream_);
  }

  void* allocate(std::size_t bytes) {
    make_current();
    void* const memory = take_memory(bytes);
    usage_.add_bytes(static_cast<std::int64_t>(bytes));
    return memory;
  }

  void* reserve_zeros(std::size_t bytes) {
    void* const memory = allocate(bytes);
    clear(memory, bytes);
    return memory;
  }

  void release(void* memory, std::size_t bytes) {
    cudaSetDevice(device_);
    give_back(memory);
    usage_.add_bytes(-static_cast<std::int64_t>(bytes));
  }

  void clear(void* memory, std::size_t bytes) {
    make_current();
    check_cuda(cudaMemsetAsync(memory, 0, bytes, stream_));
  }
  /// From pageable memory, which the driver has staged by the time this returns.
  void upload(void* to, const void* from, std::size_t bytes) { copy(to, from, bytes, cudaMemcpyHostToDevice); }
  void download(void* to, const void* from, std::size_t bytes) {
    make_current();
    if (lane_) lane_->sleep_until_idle();  // or the copy would spin
    copy(to, from, bytes, cudaMemcpyDeviceToHost);
    wait();
  }
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind = cudaMemcpyDeviceToDevice) {
    make_current();
    check_cuda(cudaMemcpyAsync(to, from, bytes, kind, stream_));
  }

  void wait() {
    make_current();
    if (lane_) lane_->sleep_until_idle();
    check_cuda(cudaStreamSynchronize(stream_));
    for (std::size_t i = 0; i < timed_.size(); ++i) {
      float milliseconds = 0;
      check_cuda(cudaEventElapsedTime(&milliseconds, events_[2 * i], events_[2 * i + 1]));
      usage_.add_time(timed_[i], milliseconds * 1e-3);
    }
    timed_.clear();
  }

  template <class Work>
  void for_each(const char* name, std::int32_t count, const Work& work) {
    launch(name, for_each_kernel<Work>, {blocks_for(count), kBlockThreads}, start_, halt_, count, work);
  }

  template <class Work>
  void for_each(const char* name, Extent extent, const Work& work) {
    const auto kernel = for_each_listed_kernel<Work>;
    const int blocks = extent.waves * listed_blocks(kernel, extent.most(), BriefWork<Work> ? 1 : 2);
    launch(name, kernel, {blocks, kBlockThreads}, start_, halt_, extent, work);
  }

  /// Three jobs that do not depend on each other. The first two begin while the last launch still runs, and call
  /// await_earlier_launches before they touch what it does. They return `kSums` terms, which are added to `sums`.
  template <int kSums, class First, class Second, class Third>
  void for_each_of_three(const Job<First>& first, const Job<Second>& second, const Job<Third>& third, SharedSum* sums) {
    const auto launch_jobs = [&](const char* name, Extent a, Extent b, Extent c) {
      const auto kernel = for_each_of_three_kernel<kSums, First, Second, Third>;
      const int blocks = listed_blocks(kernel, std::max({a.most(), b.most(), c.most()}), 2);
      launch(name, kernel, {blocks, kBlockThreads, 0, true}, Job<First>{name, a, first.work},
             Job<Second>{name, b, second.work}, Job<Third>{name, c, third.work}, tickets_, sums, halt_);
    };
    if (!profile_) return launch_jobs(first.name, first.extent, second.extent, third.extent);
    launch_jobs(first.name, first.extent, {}, {});
    launch_jobs(second.name, {}, second.extent, {});
    launch_jobs(third.name, {}, {}, third.extent);
  }

  template <class Launches>
  void beside_last(const Launches& launches) {
    start_ = LaunchStart::kBeside;
    launches();
    start_ = LaunchStart::kAfter;
  }

  template <class Terms>
  void sum(const char* name, Extent extent, const Terms& terms, SharedSum* sums) {
    const auto kernel = sum_kernel<Terms>;
    launch(name, kernel, {extent.waves * listed_blocks(kernel, extent.most(), 1), kBlockThreads}, start_, halt_, extent,
           terms, sums);
  }

  template <class Launches>
  void unless(const std::int32_t* halt, const Launches& launches) {
    halt_ = halt;
    launches();
    halt_ = nullptr;
  }

  // These four are defined in cuda_collectives.cuh, since they are slow to compile and few files need them.
  template <class Work>
  void collect(const char* name, Extent extent, const Work& work, std::int32_t* count);
  template <class Method>
  void iterate(const char* name, Extent extent, const Method& method);
  template <class Value>
  void scan(const char* name, Value* values, std::int32_t count);
  template <class Keep>
  void select(const char* name, std::int32_t first, std::int32_t count, const Keep& keep, std::int32_t* out,
              std::int32_t* kept);

  /// Makes a graph of the launches, unless the key has one, and so loads their kernels. Nothing runs.
  template <class Launches>
  void record(std::int64_t key, const Launches& launches) {
    make_current();
    if (profile_ || graphs_.contains(key)) return;
    cudaGraph_t graph = capture(launches);
    cudaGraphExec_t executable = nullptr;
    const cudaError_t status =
        cudaGraphInstantiate(&executable, graph, crowd_ > 1 ? cudaGraphInstantiateFlagUseNodePriority : 0);
    cudaGraphDestroy(graph);
    check_cuda(status);
    graphs_.emplace(key, executable);
    check_cuda(cudaGraphUpload(executable, stream_));
  }

  template <class Launches>
  void replay(std::int64_t key, const Launches& launches) {
    follow_crowd();
    record(key, launches);
    if (profile_) return launches();
    check_cuda(cudaGraphLaunch(graphs_.at(key), stream_));
  }

  template <class Launches>
  void run_unrecorded(const Launches& launches) {
    follow_crowd();
    launches();
  }

  void forget_records() {
    wait();
    for (const auto& [key, graph] : graphs_) cudaGraphExecDestroy(graph);
    graphs_.clear();
  }

  struct Grid {
    int blocks;
    int threads;
    std::size_t shared_bytes = 0;
    bool works_before_it_waits = false;
  };

  /// The kernel must call await_earlier_launches before it touches anything that another launch writes.
  template <class... Parameters, class... Arguments>
  void launch(const char* name, void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
    if (grid.blocks == 0) return;
    make_current();
    cudaLaunchAttribute attributes[2]{};
    unsigned count = 0;
    // A launch that only waits would hold room that another run could use.
    if ((crowd_ == 1 || grid.works_before_it_waits) && can_overlap(kernel) && !follows_grid_) {
      attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    // A small launch passes the other runs' large ones, which gains 4% in a sweep on an H200.
    if (crowd_ > 1 && grid.blocks < multiprocessors_) {
      attributes[count].id = cudaLaunchAttributePriority;
      attributes[count++].val.priority = -1;
    }
    const cudaLaunchConfig_t config{dim3(grid.blocks), dim3(grid.threads), grid.shared_bytes,
                                    stream_,           attributes,         count};
    follows_grid_ = false;
    timed(name, [&] { check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...)); });
  }

  /// For a kernel of one's own to test with is_halted.
  [[nodiscard]] const std::int32_t* halt() const { return halt_; }
  [[nodiscard]] int multiprocessors() const { return multiprocessors_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  Usage& usage() { return usage_; }

 private:
  static constexpr std::size_t kTicketBytes = 2 * sizeof(unsigned);  // a counter for each of two lists

  /// CUDA keeps a current device for each thread.
  void make_current() const { check_cuda(cudaSetDevice(device_)); }

  void follow_crowd() {
    if (!lane_ || lane_->crowd() == crowd_) return;
    forget_records();  // their grids were sized for another crowd
    crowd_ = lane_->crowd();
  }

  void* take_memory(std::size_t bytes) const {
    void* memory = nullptr;
    check_cuda(lane_ ? lane_->allocate(&memory, bytes) : cudaMalloc(&memory, bytes));
    return memory;
  }

  void give_back(void* memory) const {
    if (memory != nullptr) lane_ ? lane_->release(memory) : cudaFree(memory);
  }

  /// A capture that a throw left open would refuse all later work on this thread, freeing memory included.
  template <class Launches>
  cudaGraph_t capture(const Launches& launches) {
    const std::shared_lock lock(capture_mutex());
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal));
    try {
      launches();
    } catch (...) {
      if (cudaStreamEndCapture(stream_, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      cudaGetLastError();
      start_ = LaunchStart::kAfter;
      halt_ = nullptr;
      throw;
    }
    check_cuda(cudaStreamEndCapture(stream_, &graph));
    return graph;
  }

  /// Calls a CUB algorithm twice: to ask for its working space, and then with it.
  template <class Algorithm>
  void run_cub(const char* name, const Algorithm& algorithm) {
    make_current();
    std::size_t bytes = 0;
    check_cuda(algorithm(nullptr, bytes));
    if (bytes > cub_bytes_) {
      release(std::exchange(cub_space_, nullptr), std::exchange(cub_bytes_, 0));
      cub_space_ = allocate(bytes);
      cub_bytes_ = bytes;
    }
    timed(name, [&] { check_cuda(algorithm(cub_space_, bytes)); });
  }

  static int blocks_for(std::int32_t items) { return (items + kBlockThreads - 1) / kBlockThreads; }

  /// No more than can run at once. A small mesh takes only `few` blocks of each multiprocessor, which leaves room for
  /// the launches before and after.
  template <class Kernel>
  int listed_blocks(Kernel kernel, std::int32_t most_items, int few) const {
    constexpr int kItemsPerThread = 4;
    make_current();
    int resident = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, kBlockThreads, 0));
    const int wanted = std::max(few, blocks_for(most_items) / (kItemsPerThread * multiprocessors_));
    return std::min(own_share(std::min(resident, wanted) * multiprocessors_, most_items),
                    (most_items + kBlockWarps - 1) / kBlockWarps);
  }

  /// Of the blocks that a run would take if it were alone. A large mesh keeps more of them beside small ones.
  [[nodiscard]] int own_share(int blocks, std::int32_t most_items) const {
    constexpr int kFewestBlocks = 16, kMostItemsPerThread = 64;
    return std::min(blocks, std::max({blocks / crowd_, kFewestBlocks, blocks_for(most_items) / kMostItemsPerThread}));
  }

  /// Code compiled for an older card has no instruction to wait with, even when a newer card runs it.
  template <class Kernel>
  bool can_overlap(Kernel kernel) const {
    if (!overlaps_launches_) return false;
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel));
    return attributes.ptxVersion >= 90;
  }

  template <class Launch>
  void timed(const char* name, const Launch& launch) {
    if (!profile_) return launch();
    constexpr std::size_t kMostPending = 1024;
    if (timed_.size() == kMostPending) wait();
    const std::size_t first = 2 * timed_.size();
    while (events_.size() < first + 2) check_cuda(cudaEventCreate(&events_.emplace_back()));
    check_cuda(cudaEventRecord(events_[first], stream_));
    launch();
    check_cuda(cudaEventRecord(events_[first + 1], stream_));
    timed_.push_back(name);
  }

  int device_;
  bool profile_;
  bool overlaps_launches_ = false;
  LaunchStart start_ = LaunchStart::kAfter;
  const std::int32_t* halt_ = nullptr;
  bool follows_grid_ = false;  // the last launch synchronized its whole grid, and cannot be overlapped
  int multiprocessors_ = 0;
  std::shared_ptr<GpuLane> lane_;  // only in company
  int crowd_ = 1;                  // the runs that the launches leave room for, with this one
  cudaStream_t stream_ = nullptr;
  std::unordered_map<std::int64_t, cudaGraphExec_t> graphs_;
  std::vector<cudaEvent_t> events_;
  std::vector<const char*> timed_;  // launches whose events are not yet read
  unsigned* tickets_ = nullptr;     // see WarpShare
  void* cub_space_ = nullptr;
  std::size_t cub_bytes_ = 0;
  Usage usage_;
};

}  // namespace cleave
