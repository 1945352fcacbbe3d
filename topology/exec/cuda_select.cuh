#pragma once

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_select.cuh>

#include "topology/exec/cuda.cuh"

namespace cleave {

template <class Keep>
void CudaExec::select(const char* name, std::int32_t first, std::int32_t count, const Keep& keep, std::int32_t* out,
                      std::int32_t* kept) {
  make_current();
  const thrust::counting_iterator<std::int32_t> items(first);
  std::size_t bytes = 0;
  check_cuda(cub::DeviceSelect::If(nullptr, bytes, items, out, kept, count, keep, stream_));
  if (bytes > select_bytes_) {
    release(select_space_, select_bytes_);
    select_space_ = nullptr;
    select_space_ = allocate(select_bytes_ = bytes);
  }
  timed(name, [&] { check_cuda(cub::DeviceSelect::If(select_space_, bytes, items, out, kept, count, keep, stream_)); });
}

}  // namespace cleave
