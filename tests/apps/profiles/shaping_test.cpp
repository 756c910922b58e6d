#include <protozero/pbf_reader.hpp>

#include "tests/apps/profiles/profiles_test.hpp"

namespace jfr::test {
namespace {

std::string one_sample(ChunkBuilder chunk, std::uint64_t stack = 1) {
  return chunk.event_type("jdk.ExecutionSample", {}).event("jdk.ExecutionSample", event_start(0, 1, stack)).build();
}

TEST_F(Profiles, StacksCanBeByThreadReversedAndWithLines) {
  const std::string recording = one_sample(with_stack("semi;colon\n"));
  EXPECT_EQ(collapsed(recording), "a.B.outer;a.B.semi:colon\\n 1\n");
  EXPECT_EQ(collapsed(recording, "--stack-depth 1"), "a.B.semi:colon\\n 1\n");
  EXPECT_EQ(collapsed(one_sample(with_stack()), "--by-thread --reverse --lines"), "[main];a.B.inner:7;a.B.outer:9 1\n");
  EXPECT_THAT(error_of("jfr-tool convert --reverse a.jfr"), HasSubstr("--reverse needs --format collapsed"));
}

TEST_F(Profiles, ATruncatedStackHasARootOfItsOwn) {
  EXPECT_EQ(collapsed(one_sample(with_methods(), 9)), "[truncated];a.B.m9 1\n");
}

TEST_F(Profiles, HiddenClassesLoseTheirAddresses) {
  const std::vector<std::string> names{"a/C$$Lambda$7+0x00007f3724009000/306123060", "a/C$$Lambda/0x000074fa34044208",
                                       "a/C$$Lambda$194/662045021", "a/Hidden+0x00007f3724009000/1", "a/Port0x12"};
  ChunkBuilder chunk = with_methods(names);
  chunk.event_type("jdk.JavaMonitorEnter", {"monitorClass java.lang.Class pooled"});
  for (std::size_t key = 1; key <= names.size(); ++key) chunk.event("jdk.JavaMonitorEnter", in_stack(1).number(key));
  EXPECT_EQ(collapsed(chunk.build()), "a.B.m1;a.C$$Lambda 3\na.B.m1;a.Hidden 1\na.B.m1;a.Port0x12 1\n");
}

TEST_F(Profiles, StacksAreThoseOfTheJdk) {
  const std::string stacks = R"sh( print --json --stack-depth 999 --events ExecutionSample in.jfr | jq -r '
      [.recording.events[].values.stackTrace.frames
       | map(.method | (.type.name | sub("(\\$[0-9]+)?\\+0x.*"; "")) + "." + .name | gsub("/"; "."))
       | reverse | join(";")] | group_by(.)[] | "\(.[0]) \(length)"' | sort)sh";
  EXPECT_EQ(output_of("jfr-tool convert --format collapsed in.jfr | sort"), output_of(jdk_program("jfr") + stacks));
}

TEST_F(Profiles, OutputDoesNotDependOnTheThreads) {
  for (const std::string options : {"collapsed --profile alloc", "pprof", "html"}) {
    const std::string command = "cat in.jfr in.jfr | jfr-tool convert - --format " + options;
    EXPECT_EQ(output_of(command + " --jobs 1 | md5sum"), output_of(command + " --jobs 5 | md5sum")) << options;
  }
}

TEST_F(Profiles, RecordingsAddUpUnlessEachHasItsOwnOutput) {
  output_of("mkdir fleet");
  folder.write("fleet/a.jfr", sampled(1, 10).build());
  folder.write("fleet/b.jfr", sampled(1, 20, 5000).build());
  EXPECT_EQ(output_of("jfr-tool convert fleet all.collapsed && cat all.collapsed"), "a.B.m1 200\n");
  EXPECT_EQ(output_of("jfr-tool convert --format collapsed fleet --output-dir out && cat out/*"),
            "a.B.m1 100\na.B.m1 50\n");
  EXPECT_THAT(output_of("jfr-tool convert --format html fleet"),
              HasSubstr(R"("Counted 150 jdk.ExecutionSample; a sample is 10 ms",)"
                        R"("In fleet/a.jfr, 2023-11-14T22:13:20.000Z to 2023-11-14T22:13:21.000Z","In fleet/b.jfr, )"));
}

TEST_F(Profiles, PprofIsGzippedAndHoldsEachSampleWithItsLocationsAndThread) {
  ChunkBuilder chunk = with_stack();
  chunk.event_type("jdk.JavaMonitorEnter", {})
      .event("jdk.JavaMonitorEnter", in_stack(5))
      .event("jdk.JavaMonitorEnter", in_stack(6));
  folder.write("a.jfr", chunk.build());
  const std::string message = output_of("jfr-tool convert a.jfr a.pprof && gzip -dc <a.pprof");
  EXPECT_EQ(output_of("jfr-tool convert a.jfr a.pb.gz && gzip -dc a.pb.gz"), message);

  std::vector<std::string> strings;
  std::vector<std::uint64_t> numbers;
  for (protozero::pbf_reader profile(message); profile.next();) {
    if (profile.tag() == 6) {
      strings.push_back(profile.get_string());
    } else if (profile.tag() == 2) {
      for (protozero::pbf_reader sample = profile.get_message(); sample.next();) {
        if (sample.tag() == 3) {
          for (protozero::pbf_reader label = sample.get_message(); label.next();) numbers.push_back(label.get_uint64());
        } else {
          for (const std::uint64_t number : sample.get_packed_uint64()) numbers.push_back(number);
        }
      }
    } else {
      profile.skip();
    }
  }
  EXPECT_THAT(strings, ElementsAre("", "contentions", "count", "delay", "nanoseconds", "Counted 2 jdk.JavaMonitorEnter",
                                   testing::StartsWith("In a.jfr"), "thread", "a.B.inner", "a.B.outer", "main"));
  EXPECT_THAT(numbers, ElementsAre(1, 2, 2, 11, 7, 10));
}

TEST_F(Profiles, ANameCannotLeaveThePagesData) {
  folder.write("<img>.jfr", one_sample(with_stack("</script><img src=x>")));
  const std::string page = output_of("jfr-tool convert --format html '<img>.jfr'");
  EXPECT_THAT(page, Not(HasSubstr("<img")));
  EXPECT_THAT(page, Not(HasSubstr("://")));
  EXPECT_THAT(page, HasSubstr(R"("stacks":[0,2,1,0,2,1]})"));
}

TEST_F(Profiles, NoProfileIsAnErrorAndLeavesNoFile) {
  EXPECT_THAT(error_of("jfr-tool convert --include-events Query in.jfr out.html"), HasSubstr("there is no cpu, wall"));
  EXPECT_THAT(folder.list(), ElementsAre("in.jfr"));
}

TEST_F(Profiles, QueriesMakeTreesOfCalls) {
  ChunkBuilder chunk = with_stack();
  chunk.event_type("a.Work", {"size long"});
  for (const int time : {0, 1, 9}) chunk.event("a.Work", event_start(time * ms, 1, 1).number(10));
  folder.write("a.jfr", chunk.event("a.Work", event_start(9 * ms, 1, 0).number(70)).build());
  const auto rows = [&](const std::string& query, const std::string& columns) {
    return output_of("jfr-tool query a.jfr --format jsonl 'Work | " + query + " | select(" + columns +
                     ")' | jq -c '[.[]]' | paste -sd ' '");
  };
  EXPECT_EQ(rows("stackprofile(buckets=2)", "method, total, self, buckets"),
            R"(["all",4,0,[2,2]] ["a.B.outer",3,0,[2,1]] ["a.B.inner",3,3,[2,1]] ["[no stack]",1,1,[0,1]])"
            "\n");
  EXPECT_EQ(rows("stackprofile(direction=bottom-up, minPct=50)", "method, depth"),
            R"(["all",0] ["a.B.inner",1] ["a.B.outer",2])"
            "\n");
  EXPECT_EQ(rows("flamegraph(value=size, minPct=50)", "frame, total"), R"(["[no stack]",70] ["all",100])"
                                                                       "\n");
  EXPECT_EQ(rows("head(1) | flamegraph(direction=top-down)", "frame"), R"(["all"] ["a.B.outer"] ["a.B.inner"])"
                                                                       "\n");
  EXPECT_EQ(
      output_of(
          "jfr-tool query in.jfr --format csv 'samples/lock | flamegraph() | tail(1) | select(total)' | tail -n 1"),
      output_of("jfr-tool convert --format collapsed --profile lock in.jfr | awk '{ sum += $NF } END { print sum }'"));
}

}  // namespace
}  // namespace jfr::test
