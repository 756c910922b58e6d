// What a copy must keep for readers other than ours.

#include "tests/apps/batch/command_test.hpp"
#include "tests/libjfr/legacy/legacy_builder.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::int64_t second = 1'000'000'000;

// The nth second of a recording that has `jdk.ActiveSetting` and `t.Tick`.
ChunkBuilder nth_second(std::int64_t number, bool from_jvm = false, std::uint64_t first_id = 10) {
  ChunkBuilder chunk(first_id);
  chunk.header.start_nanos += number * second;
  chunk.header.start_ticks = number * second;
  chunk.event_type("jdk.ActiveSetting", {"name String", "value String"}).event_type("t.Tick", {});
  if (!from_jvm) return chunk;
  const std::string_view text = chunk.tree.own(std::to_string(chunk.id_of("java.lang.String")));
  chunk.tree.root.children.front().children.back().children.push_back(
      {"setting", {{"name", "enabled"}, {"class", text}, {"defaultValue", "true"}}});
  return chunk;
}

std::string tick_of(ChunkBuilder chunk, std::string_view thread) {
  chunk.event("t.Tick", event_start(chunk.header.start_ticks + second / 2, 1));
  return chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry(thread)}}}}).build();
}

class OtherReadersTest : public CommandTest {
 protected:
  std::string types_in(const std::string& file) const {
    return succeeds("jfr-tool convert " + file + " | jq -j '.type, \" \"'").out;
  }
  std::string jdk_threads_in(const std::string& file) const {
    return succeeds(jdk_program("jfr") + " print --json " + file +
                    " | jq -j '.recording.events[].values.eventThread.javaName, \" \"'")
        .out;
  }
};

TEST_F(OtherReadersTest, FrameTypesAndThreadStatesStayWhole) {
  ChunkBuilder chunk = nth_second(0);
  chunk.type("jdk.types.ThreadState", {"name String"}, true).event("t.Tick", event_start());
  chunk.checkpoint({{"jdk.types.FrameType", {{5, Payload().text("Kernel")}}},
                    {"jdk.types.ThreadState", {{2, Payload().text("STATE_SLEEPING")}}},
                    {"jdk.types.Symbol", {{1, Payload().text("unreached")}}}});
  scratch_.write("in.jfr", chunk.build());
  EXPECT_THAT(succeeds("jfr-tool scrub in.jfr -").out,
              testing::AllOf(HasSubstr("Kernel"), HasSubstr("STATE_SLEEPING"), Not(HasSubstr("unreached"))));
}

TEST_F(OtherReadersTest, AConstantOfThePreviousChunkStaysAndIsRedacted) {
  ChunkBuilder first = nth_second(0);
  first.event("t.Tick", event_start())
      .checkpoint({{"java.lang.Thread", {{1, thread_entry("lent password=Zx81kkqP2m")}, {2, thread_entry("idle")}}}});
  ChunkBuilder borrower = nth_second(1);
  borrower.event("t.Tick", event_start(second, 1)).checkpoint({});
  scratch_.write("one.jfr", first.build() + borrower.build());
  succeeds("jfr-tool scrub one.jfr copy.jfr; jfr-tool audit copy.jfr");
  EXPECT_EQ(jdk_threads_in("copy.jfr"), "nulllent password=[REDACTED] ");
  EXPECT_THAT(scratch_.read("copy.jfr"), Not(testing::AnyOf(HasSubstr("idle"), HasSubstr("Zx81"))));

  borrower.header.start_ticks = 0;  // Another JVM.
  scratch_.write("two.jfr", first.build() + borrower.build());
  EXPECT_THAT(succeeds("jfr-tool scrub two.jfr -").out, Not(HasSubstr("lent")));
}

TEST_F(OtherReadersTest, ARecordingCutByTimeKeepsItsSettings) {
  for (const bool from_jvm : {false, true}) {
    std::string recording;
    for (int number = 0; number < 4; ++number) {
      ChunkBuilder chunk = nth_second(number, from_jvm);
      if (from_jvm || number == 0) chunk.event("jdk.ActiveSetting", event_start(number * second).text("a").text("b"));
      recording += tick_of(std::move(chunk), "main");
    }
    scratch_.write("in.jfr", recording);
    succeeds("jfr-tool scrub in.jfr -o cut.jfr --since 2200ms --until 2800ms");
    EXPECT_EQ(types_in("cut.jfr"), "jdk.ActiveSetting t.Tick ") << from_jvm;
    EXPECT_EQ(types_in("in.jfr --since 2200ms --until 2800ms"), "t.Tick ");
    succeeds("jfr-tool scrub in.jfr -o cut.jfr --last 800ms --exclude-events ActiveSetting");
    EXPECT_EQ(types_in("cut.jfr"), "t.Tick ");
  }
}

TEST_F(OtherReadersTest, AnEmptyWindowWritesNoRecordingAndTheBatchGoesOn) {
  ChunkBuilder early = nth_second(0);
  scratch_.write("early.jfr",
                 tick_of(std::move(early.event("jdk.ActiveSetting", event_start().text("a").text("b"))), "x"));
  scratch_.write("late.jfr", tick_of(nth_second(0), "x") + tick_of(nth_second(1), "x"));
  const Outcome batch = scratch_.shell("jfr-tool scrub early.jfr late.jfr --since 700ms --output-dir out");
  EXPECT_EQ(batch.status, 1);
  EXPECT_THAT(batch.err, HasSubstr("early.jfr: the time window holds no event"));
  EXPECT_EQ(files_in("out"), "late.jfr\n");
  for (const std::string window : {"--since 700ms", "--since 2030-01-01", "--around 't.Tick[duration>1s]'"}) {
    const Outcome piped = scratch_.shell("jfr-tool scrub - " + window + " <early.jfr");
    EXPECT_EQ(piped.status, 1) << window;
    EXPECT_EQ(piped.out, "");
  }
  EXPECT_EQ(succeeds("jfr-tool scrub - --since 700ms <late.jfr | jfr-tool convert - | wc -l").out, "1\n");
  error_of("jfr-tool scrub early.jfr absent.jfr --since 700ms --output-dir out");
}

TEST_F(OtherReadersTest, SummaryAndSizesTakeAWindow) {
  scratch_.write("in.jfr", tick_of(nth_second(0), "x") + tick_of(nth_second(1), "x") + tick_of(nth_second(2), "x"));
  EXPECT_EQ(succeeds("jfr-tool summary --json in.jfr --since 700ms | jq -c '[.events, .chunks]'").out, "[2,2]\n");
  scratch_.write("end.jfr", tick_of(nth_second(2), "x"));
  succeeds("cmp <(jfr-tool sizes in.jfr --last 1s) <(jfr-tool sizes end.jfr)");
}

TEST_F(OtherReadersTest, OldSettingsGetTodaysNames) {
  using namespace old;
  const std::string types = producer("http://www.oracle.com/hotspot/jfr-info/",
                                     {list({field("id", int64), field("enabled", boolean), field("stacktrace", boolean),
                                            field("period", int64, 3), field("threshold", int64, 4)})},
                                     {event_type(50, "recordings/recording_setting", 0)});
  const auto setting = [](std::int64_t period, std::int64_t threshold) {
    return event(50, 9, 0, 0, i64(50) + '\1' + '\0' + i64(period) + i64(threshold));
  };
  scratch_.write("old.jfr", chunk(types, setting(20, INT64_MIN) + setting(0, INT64_MAX) + setting(INT64_MIN, 5)));
  EXPECT_EQ(succeeds(R"(jfr-tool convert old.jfr | jq -j '.values | .name, "=", .value, ","')").out,
            "enabled=true,stackTrace=false,period=20 ms,enabled=true,stackTrace=false,period=everyChunk,"
            "enabled=true,stackTrace=false,threshold=5 ns,");
}

TEST_F(OtherReadersTest, AssembleSeparatesJvms) {
  scratch_.write("1.jfr", tick_of(nth_second(0, true), "first"));
  std::string names = "first";
  for (const int number : {2, 3, 4}) {
    // Each starts its ticks anew, and the last two give their types other ids.
    ChunkBuilder chunk = nth_second(number, true, number == 2 ? 10 : 11);
    chunk.header.start_ticks = 0;
    names += "jvm" + std::to_string(number);
    scratch_.write(std::to_string(number) + ".jfr", tick_of(std::move(chunk), "jvm" + std::to_string(number)));
  }
  succeeds("jfr-tool assemble [1-4].jfr all.jfr");
  EXPECT_EQ(jdk_threads_in("all.jfr"), names + " ");
  succeeds("jfr-tool disassemble --max-chunks 1 all.jfr -o parts; jfr-tool assemble parts - | cmp - all.jfr");
}

TEST_F(OtherReadersTest, AssembleLeavesOneJvmAsItIs) {
  const std::string with_a_pause_and_a_profiler =
      tick_of(nth_second(0, true), "x") + tick_of(nth_second(1, true), "x") + tick_of(nth_second(1, false, 11), "x") +
      tick_of(nth_second(60, true), "x");
  scratch_.write("one.jfr", with_a_pause_and_a_profiler);
  succeeds("jfr-tool disassemble --max-chunks 1 one.jfr -o parts; jfr-tool assemble parts - | cmp - one.jfr");
}

TEST_F(OtherReadersTest, AChunkThatSeveralRecordingsHoldCountsOnce) {
  const auto count_in = [&](const std::string& arguments) {
    return succeeds("jfr-tool query " + arguments + " 't.Tick | count()' --format csv | tail -1 | tr -d '\\r'");
  };
  succeeds("cat a.jfr b.jfr >ab.jfr; gzip -k ab.jfr; cat a.jfr a.jfr >aa.jfr");
  EXPECT_EQ(count_in("a.jfr ab.jfr").out, "8\n");
  EXPECT_EQ(count_in("aa.jfr").out, "6\n");
  const Outcome twice = count_in("ab.jfr.gz ab.jfr b.jfr --include-events Tick --last 1h");
  EXPECT_EQ(twice.out, "8\n");
  EXPECT_EQ(twice.err, "Left out 3 chunk(s) that were there twice\n");
  scratch_.write("other.jfr", ticks(4));
  EXPECT_EQ(count_in("a.jfr other.jfr").out, "7\n");

  // A copy of a chunk that was still growing.
  const std::string early = ticks(900);
  ChunkHeader header = ChunkHeader::decode(as_bytes(early));
  const Record event = *Records(first_chunk(early)->body()).begin();
  const std::string more = early.substr(ChunkHeader::encoded_size, event.size());
  header.size += more.size();
  header.duration_nanos += second;
  scratch_.write("early.jfr", early);
  scratch_.write("grown.jfr", std::string(as_text(header.encode())) + early.substr(ChunkHeader::encoded_size) + more);
  EXPECT_EQ(count_in("early.jfr grown.jfr").out, "901\n");
  EXPECT_EQ(count_in("grown.jfr early.jfr").out, "901\n");
}

TEST_F(OtherReadersTest, TheJdkReadsJoinedWritersWhoseTypesDifferOnlyBehindAKey) {
  for (const int fields : {2, 1}) {
    ChunkBuilder chunk = nth_second(10 - 5 * fields);
    chunk.header.start_ticks = 0;
    chunk.type("jdk.types.Module", fields == 2 ? std::vector<std::string>{"name String", "version String"}
                                               : std::vector<std::string>{"name String"});
    chunk.type("jdk.types.ClassLoader", {"module jdk.types.Module pooled"});
    chunk.event_type("t.Load", {"loader jdk.types.ClassLoader pooled"}).event("t.Load", event_start().number(1));
    const Payload module = fields == 2 ? Payload().text("old").text("1") : Payload().text("new");
    chunk.checkpoint({{"jdk.types.ClassLoader", {{1, Payload().number(1)}}}, {"jdk.types.Module", {{1, module}}}});
    scratch_.write(std::to_string(fields) + ".jfr", chunk.build());
  }
  for (const std::string join :
       {"jfr-tool assemble 2.jfr 1.jfr -o all.jfr", "cat 2.jfr 1.jfr | jfr-tool scrub - -o all.jfr"}) {
    EXPECT_EQ(
        succeeds(join + "; " + jdk_program("jfr") + " print --json all.jfr | jq -j '.. | .module?.name? // empty'").out,
        "oldnew");
  }
}

}  // namespace
}  // namespace jfr::test
