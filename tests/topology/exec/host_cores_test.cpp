#include "topology/exec/host_cores.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

double quota_with(const std::string& groups, const std::map<std::string, std::string>& files) {
  ScratchFolder root;
  root.write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) root.write("sys/fs/cgroup/" + name, text);
  return processor_quota(root.path());
}

TEST(ProcessorQuota, IsTheLeastOfAGroupAndThoseAboveIt) {
  EXPECT_EQ(quota_with("0::/batch/job/step\n", {{"batch/cpu.max", "800000 100000\n"},
                                                {"batch/job/cpu.max", "125000 50000\n"},
                                                {"batch/job/step/cpu.max", "max 100000\n"}}),
            2.5);
  EXPECT_EQ(quota_with("0::/job\n", {{"job/cpu.max", "max 100000\n"}}), HUGE_VAL);
  EXPECT_EQ(quota_with("", {}), HUGE_VAL);
}

TEST(ProcessorQuota, ReadsVersionOneWhereAContainerSeesItsGroupAsTheRoot) {
  const std::string groups = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n";
  EXPECT_EQ(quota_with(groups, {{"cpu/cpu.cfs_quota_us", "300000\n"},
                                {"cpu/cpu.cfs_period_us", "100000\n"},
                                {"cpu/other/cpu.cfs_quota_us", "100000\n"},
                                {"cpu/other/cpu.cfs_period_us", "100000\n"}}),
            3);
  EXPECT_EQ(quota_with(groups, {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}), HUGE_VAL);
}

}  // namespace
}  // namespace cleave
