#include <protozero/pbf_reader.hpp>

#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

class Profiles : public Formats {
 protected:
  std::string collapsed(ChunkBuilder& chunk, const std::string& options) const {
    folder.write("a.jfr", chunk.build());
    return output_of("jfr-tool convert --format collapsed a.jfr " + options);
  }

  static Payload in_stack(std::int64_t duration = 0) { return event_start(0, 1, 1, duration); }
};

TEST_F(Profiles, AllocationsWeighTheirBuffersAndAreNotCountedTwice) {
  const std::string java_class = "objectClass java.lang.Class pooled";
  ChunkBuilder chunk = with_stack();
  chunk.event_type("jdk.ObjectAllocationInNewTLAB", {java_class, "allocationSize long", "tlabSize long"})
      .event_type("jdk.ObjectAllocationOutsideTLAB", {java_class, "allocationSize long"})
      .event_type("jdk.ObjectAllocationSample", {java_class, "weight long"})
      .event("jdk.ObjectAllocationInNewTLAB", in_stack().number(2).number(16).number(1000))
      .event("jdk.ObjectAllocationInNewTLAB", in_stack().number(2).number(20).number(0))
      .event("jdk.ObjectAllocationOutsideTLAB", in_stack().number(2).number(300))
      .event("jdk.ObjectAllocationSample", in_stack().number(2).number(77));
  EXPECT_EQ(collapsed(chunk, "--profile alloc"), "a.B.outer;a.B.inner;int[] 1320\n");
  EXPECT_EQ(
      output_of(
          "jfr-tool convert --format collapsed --profile alloc --exclude-events '*InNewTLAB' --stack-depth 1 a.jfr"),
      "a.B.inner;int[] 77\n");
}

TEST_F(Profiles, LocksWeighNanosecondsByTheChunksClock) {
  ChunkBuilder chunk = with_stack();
  chunk.header.ticks_per_second = 2'000'000'000;
  chunk.event_type("jdk.JavaMonitorEnter", {"monitorClass java.lang.Class pooled"})
      .event_type("jdk.ThreadPark", {"parkedClass java.lang.Class pooled"})
      .event("jdk.JavaMonitorEnter", in_stack(1000).number(1))
      .event("jdk.ThreadPark", event_start(0, 1, 0, 50).number(0));
  EXPECT_EQ(collapsed(chunk, "--profile lock"), "a.B.outer;a.B.inner;a.B 500\n[no stack] 25\n");
}

TEST_F(Profiles, WallClockSamplesCountTheirRunsAndCpuSamplesDoNot) {
  ChunkBuilder chunk = with_stack("semi;colon\n");
  chunk.event_type("profiler.WallClockSample", {"samples int"})
      .event_type("jdk.ExecutionSample", {"state String"})
      .event("profiler.WallClockSample", in_stack().number(40))
      .event("jdk.ExecutionSample", in_stack().text("STATE_DEFAULT"))
      .event("jdk.ExecutionSample", in_stack().text("STATE_RUNNABLE"));
  const std::string stack = "a.B.outer;a.B.semi:colon\\n ";
  EXPECT_EQ(collapsed(chunk, "--profile wall"), stack + "40\n");
  EXPECT_EQ(output_of("jfr-tool convert --format collapsed a.jfr"), stack + "2\n");
  EXPECT_EQ(output_of("jfr-tool convert --format collapsed --profile wall --include-events jdk.* a.jfr"),
            stack + "1\n");
}

TEST_F(Profiles, StacksAreThoseOfTheJdk) {
  const std::string stacks = R"sh( print --json --stack-depth 999 --events ExecutionSample in.jfr | jq -r '
      [.recording.events[].values.stackTrace.frames | map(.method | .type.name + "." + .name | gsub("/"; "."))
       | reverse | join(";")] | group_by(.)[] | "\(.[0]) \(length)"' | sort)sh";
  EXPECT_EQ(output_of("jfr-tool convert --format collapsed in.jfr | sort"), output_of(jdk_program("jfr") + stacks));
}

TEST_F(Profiles, OutputDoesNotDependOnTheThreads) {
  for (const std::string format : {"collapsed", "pprof", "html"}) {
    const std::string command = "cat in.jfr in.jfr | jfr-tool convert - --profile alloc --format " + format;
    EXPECT_EQ(output_of(command + " --jobs 1 | md5sum"), output_of(command + " --jobs 5 | md5sum")) << format;
  }
}

TEST_F(Profiles, PprofIsGzippedAndHoldsEachSampleWithItsLocations) {
  ChunkBuilder chunk = with_stack();
  chunk.event_type("jdk.JavaMonitorEnter", {})
      .event("jdk.JavaMonitorEnter", in_stack(5))
      .event("jdk.JavaMonitorEnter", in_stack(6));
  folder.write("a.jfr", chunk.build());
  const std::string message = output_of("jfr-tool convert --profile lock a.jfr a.pprof && gzip -dc <a.pprof");
  EXPECT_EQ(output_of("jfr-tool convert --profile lock a.jfr a.pb.gz && gzip -dc a.pb.gz"), message);

  std::vector<std::string> strings;
  std::vector<std::uint64_t> numbers;
  for (protozero::pbf_reader profile(message); profile.next();) {
    if (profile.tag() == 6) {
      strings.push_back(profile.get_string());
    } else if (profile.tag() == 2) {
      for (protozero::pbf_reader sample = profile.get_message(); sample.next();) {
        for (const std::uint64_t number : sample.get_packed_uint64()) numbers.push_back(number);
      }
    } else {
      profile.skip();
    }
  }
  EXPECT_THAT(strings, ElementsAre("", "contentions", "count", "delay", "nanoseconds", "a.B.inner", "a.B.outer"));
  EXPECT_THAT(numbers, ElementsAre(1, 2, 2, 11));
}

TEST_F(Profiles, ANameCannotLeaveThePagesData) {
  ChunkBuilder chunk = with_stack("</script><img src=x>");
  chunk.event_type("jdk.ExecutionSample", {}).event("jdk.ExecutionSample", in_stack());
  folder.write("a.jfr", chunk.build());
  const std::string page = output_of("jfr-tool convert --format html a.jfr");
  EXPECT_THAT(page, Not(HasSubstr("<img")));
  EXPECT_THAT(page, Not(HasSubstr("://")));
  EXPECT_THAT(page, HasSubstr(R"("boxes":[0,0,1,1,1,1,1,0,1]})"));
}

TEST_F(Profiles, AnEmptyProfileIsWarnedOf) {
  const Outcome outcome = folder.shell("jfr-tool convert --format collapsed --include-events Query in.jfr");
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("no event counts for --profile cpu"));
}

}  // namespace
}  // namespace jfr::test
