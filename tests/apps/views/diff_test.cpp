#include <random>

#include "tests/apps/profiles/profiles_test.hpp"

namespace jfr::test {
namespace {

class Diff : public Profiles {
 protected:
  // So many samples in each method.
  static ChunkBuilder running(const std::vector<int>& samples, std::int64_t seconds = 10) {
    ChunkBuilder chunk = with_methods({"a/C"});
    chunk.header.duration_nanos = seconds * 1000 * ms;
    chunk.event_type("jdk.ExecutionSample", {});
    set(chunk, "jdk.ExecutionSample", "period", "10 ms");
    for (std::uint64_t stack = 1; const int count : samples) {
      for (int sample = 0; sample < count; ++sample) chunk.event("jdk.ExecutionSample", event_start(0, 1, stack));
      ++stack;
    }
    return chunk;
  }

  static ChunkBuilder lasting(const std::string& type, int count, std::int64_t millis) {
    ChunkBuilder chunk = running({100});
    chunk.event_type(type, {});
    for (int event = 0; event < count; ++event)
      chunk.event(type, in_stack(millis * ms + event % 10 * millis * ms / 100));
    return chunk;
  }

  std::string findings(ChunkBuilder before, ChunkBuilder after, const std::string& options = "") const {
    folder.write("a.jfr", before.build());
    folder.write("b.jfr", after.build());
    return output_of("jfr-tool diff a.jfr b.jfr --format json " + options +
                     R"sh( | jq -r '.[] | "\(.section): \(.name) \(.verdict)"')sh");
  }

  int status(const std::string& options) const { return folder.shell("jfr-tool diff a.jfr b.jfr " + options).status; }
};

TEST_F(Diff, TheLargestChangesComeFirstWithWhatVanished) {
  EXPECT_EQ(findings(running({200, 100, 300}), running({200, 0, 500, 400})),
            "cpu: total more\ncpu by method: a.B.m4() new\ncpu by method: a.B.m3() more\ncpu by method: a.B.m2() gone\n"
            "cpu by thread: t# more\n");
  EXPECT_EQ(output_of("jfr-tool diff a.jfr b.jfr --format csv | sed -n 2p"),
            "cpu,total,600000000,1100000000,0.8333333333333333,more\n");
  EXPECT_EQ(status("--fail-above 80%"), 1);
  EXPECT_EQ(status("--fail-above 90%"), 0);
  EXPECT_EQ(folder.shell("jfr-tool diff b.jfr a.jfr --fail-above 0%").status, 0);
  EXPECT_EQ(status("--fail-above 25"), 2);
  EXPECT_EQ(status("--fail-above 90% --include-events acme.Absent"), 2);
}

TEST_F(Diff, AmountsAreForEachSecondOrEachRun) {
  EXPECT_EQ(findings(running({500}), running({1000}, 20)), "");
  EXPECT_THAT(findings(running({500}), running({1000}, 20), "--per run"), testing::StartsWith("cpu: total more\n"));
  EXPECT_THAT(findings(running({500}), running({500}, 20)), testing::StartsWith("cpu: total less\n"));
  EXPECT_EQ(findings(running({500}), running({500}, 20), "--until 10s"), "");
}

TEST_F(Diff, ChanceIsNoFinding) {
  std::mt19937 random(1);
  const auto run = [&] {
    std::vector<int> samples;
    for (const double mean : {400, 200, 100, 50, 20, 10, 5, 2, 1, 1})
      samples.push_back(std::poisson_distribution(mean)(random));
    return running(samples);
  };
  for (int pair = 0; pair < 15; ++pair) EXPECT_EQ(findings(run(), run(), "--fail-above 5%"), "") << pair;
  EXPECT_THAT(output_of("jfr-tool diff in.jfr in.jfr"), HasSubstr("No change"));
}

TEST_F(Diff, WaitsPausesAndLatenciesCount) {
  EXPECT_EQ(findings(lasting("jdk.GCPhasePause", 20, 10), lasting("jdk.GCPhasePause", 20, 15)),
            "gc pauses: total more\n");
  EXPECT_EQ(status("--fail-above 25%"), 1);
  EXPECT_EQ(findings(lasting("jdk.GCPhasePause", 3, 20), lasting("jdk.GCPhasePause", 5, 20)), "");
  EXPECT_EQ(findings(running({100}), lasting("jdk.JavaMonitorEnter", 1, 2000)),
            "lock waits: total new\nlock waits by site: a.B.m1() new\n");
  EXPECT_EQ(findings(lasting("a.Order", 50, 10), lasting("a.Order", 50, 20)), "latency: a.Order median more\n");
  EXPECT_EQ(status("--fail-above 25%"), 0);
  EXPECT_EQ(findings(lasting("a.Order", 50, 10), running({100})), "latency: a.Order median gone\n");
}

TEST_F(Diff, GeneratedClassesMatchAcrossJvms) {
  const auto allocating = [](const std::vector<std::string>& classes) {
    ChunkBuilder chunk = with_methods(classes);
    chunk.event_type("jdk.ObjectAllocationInNewTLAB", {"objectClass java.lang.Class pooled", "tlabSize long"});
    for (std::size_t event = 0; event < 500; ++event)
      chunk.event("jdk.ObjectAllocationInNewTLAB", in_stack().number(1 + event % 5).number(1 << 20));
    return chunk;
  };
  EXPECT_EQ(findings(allocating({"jdk/proxy2/$Proxy17", "a/C$$Lambda$7+0x00007f3724009000/306",
                                 "jdk/internal/reflect/GeneratedMethodAccessor12",
                                 "a/C$$EnhancerBySpringCGLIB$$1f2e3d4c", "a/C$HibernateProxy$Ab3dEf9h"}),
                     allocating({"jdk/proxy3/$Proxy4", "a/C$$Lambda/0x000074fa34044208",
                                 "jdk/internal/reflect/GeneratedMethodAccessor7",
                                 "a/C$$EnhancerBySpringCGLIB$$a9b8c7de", "a/C$HibernateProxy$ZzYy0011"})),
            "");
}

TEST_F(Diff, FlagsAndPropertiesCountUnlessTheyNameTheRun) {
  const auto configured = [](const std::string& value) {
    ChunkBuilder chunk = running({100});
    chunk.event_type("jdk.InitialSystemProperty", {"key String", "value String"})
        .event_type("jdk.StringFlag", {"name String", "value String"});
    for (const std::string& key : {std::string("mode"), std::string("sun.java.command"), "only." + value})
      chunk.event("jdk.InitialSystemProperty", in_stack().text(key).text(value));
    chunk.event("jdk.StringFlag", in_stack().text("ErrorFile").text(value));
    return chunk;
  };
  EXPECT_EQ(findings(configured("x"), configured("y")),
            "flags: ErrorFile changed\nproperties: mode changed\nproperties: only.x gone\nproperties: only.y new\n");
  EXPECT_EQ(findings(configured("x"), running({100})), "");
}

TEST_F(Diff, WhatOnlyOneSideRecordedIsNotCompared) {
  EXPECT_EQ(findings(with_methods(), running({500})), "");
  EXPECT_THAT(folder.shell("jfr-tool diff a.jfr b.jfr").err,
              HasSubstr("cpu: not compared, because BEFORE has no such events"));
}

TEST_F(Diff, APageHasBothSidesAndNoRecordingIsReplaced) {
  findings(running({100}), running({0, 300}, 20));
  EXPECT_EQ(status("--fail-above 25% change.html"), 1);
  EXPECT_THAT(folder.read("change.html"),
              testing::AllOf(HasSubstr(R"("seconds":[10,20])"),
                             HasSubstr(R"("stacks":[0,1,0,2,0,100000000,1000000000,0,1,1,2,1,173205081,3000000000])")));
  EXPECT_EQ(status("in.jfr"), 2);
  EXPECT_EQ(status("--output a.jfr"), 2);
}

}  // namespace
}  // namespace jfr::test
