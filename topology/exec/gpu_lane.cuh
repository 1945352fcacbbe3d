#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "topology/exec/cuda_check.cuh"
#include "topology/exec/gpu_company.hpp"

namespace cleave {

/// One of a few streams of a GPU that several runs share, with ways to allocate and to wait that hold up no other run.
/// cudaFree waits for the whole device, and cudaStreamSynchronize spins on a core.
class GpuLane {
 public:
  /// The one that this thread holds already, or else the next to be free. `device` must be current.
  static std::shared_ptr<GpuLane> take(int device) {
    thread_local std::map<int, std::weak_ptr<GpuLane>> held;
    std::shared_ptr<GpuLane> lane = held[device].lock();
    if (!lane) held[device] = lane = std::make_shared<GpuLane>(device);
    return lane;
  }

  explicit GpuLane(int device) : road_(road_of(device)) {
    std::unique_lock lock(road_.mutex);
    const std::int64_t ticket = road_.asked++;
    road_.changed.wait(lock, [&] { return ticket < road_.returned + kGpuLanes; });
    queue_ = road_.free.back();
    road_.free.pop_back();
  }
  GpuLane(const GpuLane&) = delete;
  GpuLane& operator=(const GpuLane&) = delete;
  ~GpuLane() {
    cudaStreamSynchronize(queue_.stream);
    const std::scoped_lock lock(road_.mutex);
    road_.free.push_back(queue_);
    if (++road_.returned == road_.asked && road_.pool != nullptr) cudaMemPoolTrimTo(road_.pool, 0);
    road_.changed.notify_all();
  }

  [[nodiscard]] cudaStream_t stream() const { return queue_.stream; }

  /// How many lanes are in use, rounded up to a power of two so that it seldom changes.
  [[nodiscard]] int crowd() const {
    const std::int64_t held = std::clamp<std::int64_t>(road_.asked - road_.returned, 1, kGpuLanes);
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(held)));
  }

  cudaError_t allocate(void** memory, std::size_t bytes) const {
    return road_.pool == nullptr ? cudaMalloc(memory, bytes)
                                 : cudaMallocFromPoolAsync(memory, bytes, road_.pool, queue_.stream);
  }
  cudaError_t release(void* memory) const {
    return road_.pool == nullptr ? cudaFree(memory) : cudaFreeAsync(memory, queue_.stream);
  }
  void sleep_until_idle() const {
    check_cuda(cudaEventRecord(queue_.idle, queue_.stream));
    check_cuda(cudaEventSynchronize(queue_.idle));
  }

 private:
  struct Queue {
    cudaStream_t stream = nullptr;
    cudaEvent_t idle = nullptr;
  };

  /// All the lanes of one GPU. It lasts as long as the process.
  struct Road {
    explicit Road(int device) : free(kGpuLanes) {
      // Streams that are made in a row get different hardware queues.
      for (Queue& queue : free) {
        check_cuda(cudaStreamCreateWithFlags(&queue.stream, cudaStreamNonBlocking));
        check_cuda(cudaEventCreateWithFlags(&queue.idle, cudaEventBlockingSync | cudaEventDisableTiming));
      }
      int has_pools = 0;
      check_cuda(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
      if (has_pools == 0) return;
      cudaMemPoolProps properties{};
      properties.allocType = cudaMemAllocationTypePinned;
      properties.location = {cudaMemLocationTypeDevice, device};
      check_cuda(cudaMemPoolCreate(&pool, &properties));
      std::uint64_t kept_bytes = std::uint64_t{1} << 30;  // from one small run for the next
      int may_wait_for_others = 0;
      check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
      check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &may_wait_for_others));
    }

    cudaMemPool_t pool = nullptr;  // null if the card has none
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<Queue> free;
    std::atomic<std::int64_t> asked = 0, returned = 0;
  };

  static Road& road_of(int device) {
    static std::mutex mutex;
    static std::map<int, Road> roads;
    const std::scoped_lock lock(mutex);
    return roads.try_emplace(device, device).first->second;
  }

  Road& road_;
  Queue queue_;
};

}  // namespace cleave
