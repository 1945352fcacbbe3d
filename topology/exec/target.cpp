#include "topology/exec/target.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "topology/core/errors.hpp"
#include "topology/exec/gpus.hpp"
#include "topology/exec/host_cores.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave {
namespace {

#ifdef CLEAVE_HAS_CUDA
constexpr bool kHasCuda = true;
#else
constexpr bool kHasCuda = false;
#endif

Gpu try_gpu(int index) {
  if constexpr (kHasCuda) return open_gpu(index);
  return {.fault = "this build has no CUDA, since no usable nvcc was found"};
}

/// Whether a user could expect a GPU run here. A card with no driver still shows on the PCI bus.
bool has_nvidia_card() {
  std::error_code ignored;
  if (std::filesystem::exists("/dev/nvidiactl", ignored)) return true;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", ignored)) {
    std::string vendor;
    std::string kind;
    std::ifstream(device.path() / "vendor") >> vendor;
    std::ifstream(device.path() / "class") >> kind;
    if (vendor == "0x10de" && kind.starts_with("0x03")) return true;
  }
  return false;
}

/// The first GPU that works, from the one whose turn it is, or else 0.
int pick_gpu(int turn) {
  if constexpr (kHasCuda) {
    for (int tried = 0; tried < count_gpus(); ++tried) {
      const int index = (turn + tried) % count_gpus();
      if (open_gpu(index).fault.empty()) return index;
    }
  }
  return 0;
}

}  // namespace

Target resolve_target(Target wish) {
  if (wish.threads <= 0) wish.threads = default_threads();
  if (wish.device != Target::Device::kAuto && wish.device != Target::Device::kCuda) return wish;
  if (wish.cuda_index < 0) wish.cuda_index = pick_gpu(wish.rank_on_host);
  const Gpu gpu = try_gpu(wish.cuda_index);
  if (!gpu.fault.empty() && wish.device == Target::Device::kCuda) {
    throw InputError({}, "--device", fmt::format("GPU {} cannot be used: {}", wish.cuda_index, gpu.fault),
                     kHasCuda ? "Check the card with nvidia-smi, or use --device cpu"
                              : "Build again with the CUDA Toolkit installed, or use --device cpu");
  }
  if (!gpu.fault.empty() && has_nvidia_card())
    wish.note = fmt::format("this runs on the CPU, since GPU {} cannot be used: {}.", wish.cuda_index, gpu.fault);
  wish.device = gpu.fault.empty() ? Target::Device::kCuda : Target::Device::kCpu;
  return wish;
}

std::string describe_device(const Target& target) {
  if (target.device != Target::Device::kCuda) return target.device == Target::Device::kCpu ? "cpu" : "checking";
  return fmt::format("cuda:{} ({})", target.cuda_index, try_gpu(target.cuda_index).name);
}

std::int64_t free_device_bytes(const Target& target) {
  return target.device == Target::Device::kCuda ? try_gpu(target.cuda_index).free_bytes : free_host_bytes();
}

}  // namespace cleave
