#pragma once

#include <cstdint>
#include <string>

// Only a build with CUDA defines these.
namespace cleave {

struct Gpu {
  std::string name;
  std::int64_t free_bytes = 0;
  std::string fault;  // why it cannot be used; empty if it can
};

/// Starts a GPU, or says why not. Having no driver is a fault like any other.
Gpu open_gpu(int index);
int count_gpus();

}  // namespace cleave
