#include "tests/apps/profiles/profiles_test.hpp"

namespace jfr::test {
namespace {

const std::string java_class = "objectClass java.lang.Class pooled";

TEST_F(Profiles, SamplesWeighTheirPeriods) {
  EXPECT_EQ(collapsed(sampled(1, 10).build() + sampled(2, 20, 1000).build()), "a.B.m1 100\na.B.m2 100\n");
  EXPECT_EQ(collapsed(sampled(2, 20).build()), "a.B.m2 50\n");
  // A window or a policy must not cost the settings.
  EXPECT_EQ(
      collapsed(sampled(1, 10).build() + sampled(2, 50, 1000).build(), "--since 901ms --until 1120ms --policy secrets"),
      "a.B.m1 9\na.B.m2 15\n");
}

TEST_F(Profiles, TheCpuTimeSamplerIsPreferred) {
  ChunkBuilder chunk = sampled(1, 10);
  chunk.event_type("jdk.CPUTimeSample", {"samplingPeriod long timespan=NANOSECONDS"})
      .event("jdk.CPUTimeSample", event_start(0, 1, 2).number(5 * ms))
      .event("jdk.CPUTimeSample", event_start(0, 1, 3).number(15 * ms));
  EXPECT_EQ(collapsed(chunk.build()), "a.B.m2 1\na.B.m3 3\n");
  EXPECT_EQ(collapsed(chunk.build(), "--exclude-events CPUTimeSample"), "a.B.m1 100\n");
}

TEST_F(Profiles, EachStretchOfTimeCountsOneProfiler) {
  ChunkBuilder datadog = with_methods();
  datadog.header.start_nanos += 1500 * ms;
  datadog.header.duration_nanos = 500 * ms;
  datadog.event_type("datadog.ExecutionSample", {"weight long"});
  set(datadog, "datadog.ExecutionSample", "interval", "10000000");
  datadog.event("datadog.ExecutionSample", event_start(0, 1, 3).number(50));
  const std::string hotspot = sampled(1, 10).build() + sampled(2, 10, 1000).build();
  for (const std::string& both : {hotspot + datadog.build(), datadog.build() + hotspot}) {
    EXPECT_EQ(collapsed(both), "a.B.m1 100\na.B.m2 50\na.B.m3 50\n");
    EXPECT_EQ(output_of("jfr-tool view hot-methods a.jfr --format csv | cut -d, -f2 | paste -sd ' '"),
              "Samples 100 50 50\n");
  }
  // Recordings of two JVMs do not displace each other.
  folder.write("b.jfr", datadog.build());
  folder.write("c.jfr", hotspot);
  EXPECT_EQ(output_of("jfr-tool convert --format collapsed --output - b.jfr c.jfr | sort"),
            "a.B.m1 100\na.B.m2 100\na.B.m3 50\n");
}

TEST_F(Profiles, WallAndCpuSamplesNeverPassForEachOther) {
  const auto async_profiler = [](const std::string& event, const std::vector<std::string>& states) {
    ChunkBuilder chunk = with_methods();
    chunk.event_type("jdk.ExecutionSample", {"state String"});
    set(chunk, "jdk.ExecutionSample", "event", event);
    for (std::uint64_t stack = 1; const std::string& state : states)
      chunk.event("jdk.ExecutionSample", event_start(0, 1, stack++).text("STATE_" + state));
    return chunk.build();
  };
  EXPECT_EQ(collapsed(async_profiler("wall", {"RUNNABLE"})), "a.B.m1 1\n");
  EXPECT_THAT(error_of("jfr-tool convert --format html --profile cpu a.jfr"),
              testing::EndsWith("that are there: wall\n"));
  EXPECT_EQ(collapsed(async_profiler("cpu", {"RUNNABLE"})), "a.B.m1 1\n");
  EXPECT_THAT(error_of("jfr-tool convert --format html --profile wall a.jfr"),
              testing::EndsWith("that are there: cpu\n"));
  const std::string both = async_profiler("cpu", {"DEFAULT", "RUNNABLE", "SLEEPING"});
  EXPECT_EQ(collapsed(both), "a.B.m1 1\n");
  EXPECT_EQ(collapsed(both, "--profile wall"), "a.B.m2 1\na.B.m3 1\n");
}

TEST_F(Profiles, WallTimeAllowsForTheSamplersTurns) {
  // Ten threads run Java code and two are in native code, all for the whole second.
  ChunkBuilder chunk = with_methods();
  chunk.event_type("jdk.ExecutionSample", {}).event_type("jdk.NativeMethodSample", {});
  set(chunk, "jdk.ExecutionSample", "period", "10 ms");
  set(chunk, "jdk.NativeMethodSample", "period", "20 ms");
  for (int sample = 0; sample < 500; ++sample)
    chunk.event("jdk.ExecutionSample", event_start(sample / 5 * 10 * ms + sample % 5, 1 + sample % 10, 1));
  for (int tick = 0; tick < 50; ++tick)
    chunk.event("jdk.NativeMethodSample", event_start(tick * 20 * ms, 11 + tick % 2, 2));
  EXPECT_EQ(collapsed(chunk.build(), "--profile wall"), "a.B.m1 1000\na.B.m2 200\n");
  EXPECT_EQ(collapsed(chunk.build(), "--profile wall --include-threads t3,t12"), "a.B.m1 100\na.B.m2 100\n");
}

TEST_F(Profiles, ThreadsThatAreSeldomNativeWeighOneTick) {
  ChunkBuilder chunk = with_methods();
  chunk.event_type("jdk.NativeMethodSample", {});
  set(chunk, "jdk.NativeMethodSample", "period", "20 ms");
  for (int sample = 0; sample < 10; ++sample)
    chunk.event("jdk.NativeMethodSample", event_start(sample * 100 * ms, 1 + sample % 5, 1));
  EXPECT_EQ(collapsed(chunk.build()), "a.B.m1 10\n");
}

TEST_F(Profiles, AWindowTakesItsShareOfABatch) {
  ChunkBuilder chunk = with_methods();
  chunk.event_type("profiler.WallClockSample", {"samples int", "timeSpan long timespan=TICKS"});
  set(chunk, "profiler.WallClockSample", "event", "wall");
  set(chunk, "profiler.WallClockSample", "interval", "10000000");
  chunk.event("profiler.WallClockSample", event_start(0, 1, 1).number(100).number(0))
      .event("profiler.WallClockSample", event_start(0, 2, 2).number(10).number(900 * ms));
  EXPECT_EQ(collapsed(chunk.build()), "a.B.m1 100\na.B.m2 10\n");
  for (const std::string policy : {"none", "secrets"}) {
    EXPECT_EQ(collapsed(chunk.build(), "--since 195ms --until 495ms --policy " + policy), "a.B.m1 30\na.B.m2 3\n");
  }
}

TEST_F(Profiles, AllocationsWeighTheirBuffersAndAreNotCountedTwice) {
  const auto allocating = [](std::uint64_t stack_of_buffers) {
    ChunkBuilder chunk = with_methods({"[I"});
    chunk.event_type("jdk.ObjectAllocationInNewTLAB", {java_class, "allocationSize long", "tlabSize long"})
        .event_type("jdk.ObjectAllocationOutsideTLAB", {java_class, "allocationSize long"})
        .event_type("jdk.ObjectAllocationSample", {java_class, "weight long"})
        .event_type("jdk.ThreadStart", {})
        .event("jdk.ThreadStart", in_stack())
        .event("jdk.ObjectAllocationInNewTLAB", event_start(0, 1, stack_of_buffers).number(1).number(16).number(1000))
        .event("jdk.ObjectAllocationInNewTLAB", event_start(0, 1, stack_of_buffers).number(1).number(20).number(0))
        .event("jdk.ObjectAllocationOutsideTLAB", event_start(0, 1, stack_of_buffers).number(1).number(300))
        .event("jdk.ObjectAllocationSample", in_stack().number(1).number(77));
    return chunk.build();
  };
  EXPECT_EQ(collapsed(allocating(2)), "a.B.m2;int[] 1320\n");
  EXPECT_EQ(collapsed(allocating(2), "--exclude-events '*InNewTLAB'"), "a.B.m1;int[] 77\n");
  EXPECT_EQ(collapsed(allocating(0)), "a.B.m1;int[] 77\n");
  EXPECT_THAT(folder.shell("jfr-tool convert --format collapsed --include-events '*TLAB' a.jfr").err,
              HasSubstr("recorded without stacks"));
}

TEST_F(Profiles, AThreadsFirstAllocationSampleLosesItsPast) {
  const auto sampling = [](std::int64_t start_ms, bool has_counters, std::uint64_t first, std::uint64_t stack) {
    ChunkBuilder chunk = with_methods();
    chunk.header.start_nanos += start_ms * ms;
    chunk.event_type("jdk.ObjectAllocationSample", {"weight long"})
        .event_type("jdk.ThreadAllocationStatistics", {"allocated long"});
    if (has_counters) chunk.event("jdk.ThreadAllocationStatistics", in_stack().number(5000));
    // Out of order, as a thread's buffers can be.
    chunk.event("jdk.ObjectAllocationSample", event_start(200, 1, 12).number(10))
        .event("jdk.ObjectAllocationSample", event_start(100, 1, stack).number(first));
    return chunk.build();
  };
  EXPECT_EQ(collapsed(sampling(0, true, 5040, 1)), "a.B.m1 40\na.B.m12 10\n");
  EXPECT_EQ(collapsed(sampling(0, false, 5040, 1)), "a.B.m1 10\na.B.m12 10\n");
  // The next chunk of the same recording, and then another recording.
  EXPECT_EQ(collapsed(sampling(0, true, 5040, 1) + sampling(1000, true, 6000, 2) + sampling(9000, true, 5001, 3)),
            "a.B.m1 40\na.B.m12 30\na.B.m2 6000\na.B.m3 1\n");
  EXPECT_EQ(collapsed(sampling(0, true, 5040, 1), "--since 150ns"), "a.B.m12 10\n");
}

TEST_F(Profiles, OnlyWaitingForALockCounts) {
  ChunkBuilder chunk = with_methods({"a/C", "java/util/concurrent/locks/ReentrantLock$NonfairSync",
                                     "java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject",
                                     "java/util/concurrent/ForkJoinPool", "a/MpscBlockingQueue"});
  chunk.header.ticks_per_second = 2'000'000'000;
  chunk.event_type("jdk.JavaMonitorEnter", {"monitorClass java.lang.Class pooled"})
      .event_type("jdk.ThreadPark", {"parkedClass java.lang.Class pooled"})
      .event("jdk.JavaMonitorEnter", in_stack(1000).number(1));
  for (const int parked_on : {0, 2, 3, 4, 5}) chunk.event("jdk.ThreadPark", event_start(0, 1, 2, 50).number(parked_on));
  EXPECT_EQ(collapsed(chunk.build()),
            "a.B.m1;a.C 500\na.B.m2;java.util.concurrent.locks.ReentrantLock$NonfairSync 25\n");
}

TEST_F(Profiles, OnlyTheLastListOfLiveObjectsCounts) {
  const auto listing = [](std::int64_t start_ms, std::uint64_t stack) {
    ChunkBuilder chunk = with_methods({"[B"});
    chunk.header.start_nanos += start_ms * ms;
    return chunk.event_type("datadog.HeapLiveObject", {java_class, "size long", "weight double"})
        .event("datadog.HeapLiveObject", event_start(0, 1, stack).number(1).number(16).real(2.5))
        .build();
  };
  EXPECT_EQ(collapsed(listing(0, 1) + listing(1000, 2)), "a.B.m2;byte[] 40\n");
}

TEST_F(Profiles, AnyEventWithAStackIsAProfile) {
  const auto total = [&](const std::string& options) {
    return output_of("jfr-tool convert --format collapsed in.jfr " + options +
                     " | awk '{ sum += $NF } END { print sum }'");
  };
  EXPECT_EQ(total("--profile shop.Request"), "80\n");
  EXPECT_EQ(total("--profile Query --weight rows"),
            output_of("jfr-tool convert --include-events Query in.jfr | jq -s 'map(.values.rows) | add'"));
  EXPECT_THAT(error_of("jfr-tool convert --format html --profile Query --weight sql in.jfr"),
              HasSubstr("number above 0 in sql"));
  EXPECT_THAT(error_of("jfr-tool convert --format html --profile nativemem in.jfr"),
              testing::EndsWith("there: cpu, wall, alloc, lock\n"));
  EXPECT_THAT(error_of("jfr-tool convert --format html --weight rows in.jfr"),
              HasSubstr("--weight needs an event type"));
}

TEST_F(Profiles, PublicRecordingsOfTwoProfilersCountOne) {
  const std::vector<CorpusFile> files = corpus();
  if (files.empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  for (const CorpusFile& file : files) {
    if (file.damaged || !file.counts.contains("datadog.MethodSample")) continue;
    for (const auto& [profile, type] :
         {std::pair{"cpu", "datadog.ExecutionSample"}, {"wall", "datadog.MethodSample"}}) {
      EXPECT_EQ(output_of("jfr-tool convert --format collapsed --profile " + std::string(profile) + " " +
                          shell_quoted(file.path) + " | awk '{ sum += $NF } END { print sum }'"),
                std::to_string(file.counts.at(type)) + "\n");
    }
  }
}

}  // namespace
}  // namespace jfr::test
