#include "libjfr/pipeline/cpu_quota.hpp"

#include <gtest/gtest.h>

#include "tests/support/process.hpp"

namespace jfr::test {
namespace {

TEST(CpuQuota, Version2TakesTheLeastOnTheWayToTheGroup) {
  const Scratch root;
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("proc/self/cgroup", "0::/pods/one:a\n");
  root.write("proc/self/mountinfo", "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw\n");
  root.write("sys/fs/cgroup/pods/one:a/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3);
  root.write("sys/fs/cgroup/pods/one:a/cpu.max", "10000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 1);
}

TEST(CpuQuota, Version1InAContainerThatSeesOnlyItsOwnGroup) {
  const Scratch root;
  root.write("proc/self/cgroup", "5:cpuset:/docker/abc\n4:cpu,cpuacct:/docker/abc\n0::/\n");
  root.write("proc/self/mountinfo",
             "7 6 0:1 /docker/abc /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
             "8 6 0:2 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro master:3 - cgroup cgroup rw,cpu,cpuacct\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(cpu_quota(root.path()), 4);
}

}  // namespace
}  // namespace jfr::test
