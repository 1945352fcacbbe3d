#include <gtest/gtest.h>

#include "topology/exec/array.hpp"
#include "topology/exec/cuda.cuh"
#include "topology/exec/target.hpp"

namespace cleave {
namespace {

struct AddOne {
  View<int, CudaExec> values;
  __device__ void operator()(std::int32_t item) const { ++values[item]; }
};

TEST(CudaExec, GoesOnAfterAThrowWhileItRecords) {
  const Target target = resolve_target({});
  if (target.device != Target::Device::kCuda) GTEST_SKIP() << "there is no GPU";
  CudaExec exec(target.cuda_index, false);
  const auto values = Array<int, CudaExec>::zeros(exec, 3);
  const auto add = [&] { exec.for_each("add_one", values.size(), AddOne{values.view()}); };
  const auto add_and_throw = [&] {
    add();
    throw std::bad_alloc();
  };
  EXPECT_THROW(exec.replay(1, add_and_throw), std::bad_alloc);
  exec.replay(1, add);
  EXPECT_EQ(values.download(), std::vector<int>(3, 1));
}

}  // namespace
}  // namespace cleave
