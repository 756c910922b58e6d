// Real JVMs run KnownWork.java, so the bounds are wide enough for a machine that is busy with other things.

#include <nlohmann/json.hpp>

#include "tests/apps/core/tool.hpp"

namespace jfr::test {
namespace {

class KnownWork : public Tool {
 protected:
  void record(const std::string& arguments, const std::string& flags = "") const {
    if (!exists(folder / "KnownWork.class")) {
      output_of(jdk_program("javac") + " -d . " + shell_quoted(source_dir() / "tests/apps/profiles/KnownWork.java"));
    }
    output_of("env -i \"$(command -v " + jdk_program("java") + ")\" " + flags + " KnownWork " + arguments);
  }

  // Of the stacks that match.
  double weight(const std::string& profile, const std::string& pattern) const {
    return std::stod(output_of("jfr-tool convert --format collapsed a.jfr --profile " + profile + " | awk '/" +
                               pattern + "/ { sum += $NF } END { printf \"%.0f\", sum }'"));
  }
};

TEST_F(KnownWork, HalfOfTheCpuTimeIsNative) {
  record("native a.jfr");
  if (output_of("jfr-tool view types a.jfr").find("jdk.CPUTimeSample ") == std::string::npos)
    GTEST_SKIP() << "needs JDK 25";
  EXPECT_NEAR(weight("cpu", "KnownWork.deflate") / weight("cpu", "KnownWork.(deflate|spin)"), 0.5, 0.15);
}

TEST_F(KnownWork, FourThreadsWaitAsLongAsOneRuns) {
  record("wall a.jfr");
  EXPECT_NEAR(weight("wall", "accept") / weight("wall", "KnownWork.spin"), 4.5, 2);
}

TEST_F(KnownWork, WhatWasAllocatedEarlierIsLeftOut) {
  record("allocation a.jfr");
  EXPECT_NEAR(weight("alloc", ".") / (1 << 20), 100, 35);
}

TEST_F(KnownWork, IdleThreadsWaitForNoLock) {
  record("locks a.jfr");
  EXPECT_NEAR(weight("lock", "java.lang.Object ") / 1e6, 400, 110);
  EXPECT_NEAR(weight("lock", "ReentrantLock") / 1e6, 600, 110);
  EXPECT_EQ(weight("lock", "getTask|awaitTermination"), 0);
}

TEST_F(KnownWork, DeepStacksAreMarkedAsTruncated) {
  record("deep a.jfr");
  EXPECT_GT(weight("cpu", "descend"), 0);
  EXPECT_EQ(weight("cpu", "^.truncated.;KnownWork.descend"), weight("cpu", "descend"));
}

TEST_F(KnownWork, EachOfZgcsPausesCounts) {
  record("collections a.jfr", "-XX:+UseZGC");
  const auto count = [&](const std::string& type) {
    return std::stoi(output_of("jfr-tool convert --include-events " + type + " a.jfr | wc -l"));
  };
  const int pauses =
      nlohmann::json::parse(output_of("jfr-tool view gc-pauses a.jfr --format jsonl"))["Number of Pauses"];
  EXPECT_EQ(pauses, count("jdk.GCPhasePause"));
  EXPECT_GE(pauses, 3 * count("jdk.GarbageCollection"));
}

TEST_F(KnownWork, ARegressionIsFound) {
  record("shop a.jfr 0");
  record("shop b.jfr 2");
  const Outcome outcome = folder.shell("jfr-tool diff --per run --fail-above 25% a.jfr b.jfr");
  EXPECT_EQ(outcome.status, 1);
  for (const char* finding :
       {"cpu by method +KnownWork.regress[^\n]* new\n", "allocation by class +long..[^\n]*(new|more)\n",
        "java.lang.IllegalArgumentException[^\n]* new\n", "known.Order median[^\n]* more\n"}) {
    EXPECT_THAT(outcome.out, testing::ContainsRegex(finding));
  }
}

}  // namespace
}  // namespace jfr::test
