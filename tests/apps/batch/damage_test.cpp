// Writers' mistakes, known and unknown.

#include "tests/apps/batch/command_test.hpp"
#include "tests/libjfr/legacy/legacy_builder.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class DamageTest : public CommandTest {
 protected:
  std::string values_in(const std::string& arguments, const std::string& field) const {
    return succeeds("jfr-tool convert " + arguments + " | jq -j '.values." + field + ", \" \"'").out;
  }

  static ChunkBuilder notes() {
    ChunkBuilder chunk;
    chunk.event_type("t.Note", {"text String"}).event_type("t.Pair", {"key String", "value String"});
    return chunk;
  }
  static Payload note(std::string_view text) { return event_start(1, 1).text(text); }
};

TEST_F(DamageTest, ANativeImagesCollectionsLackTheirThread) {
  for (const bool writes_thread : {false, true}) {
    ChunkBuilder chunk;
    chunk.event_type("jdk.GarbageCollection",
                     {"startTime long timestamp=TICKS", "duration long timespan=TICKS",
                      "eventThread java.lang.Thread pooled", "gcId int", "longestPause long timespan=TICKS"},
                     {}, true);
    for (const int id : {7, 8}) {
      Payload event = Payload().number(100).number(2900);
      if (writes_thread) event.number(1);
      chunk.event("jdk.GarbageCollection", event.number(id).number(2800));
    }
    scratch_.write("gc.jfr", chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry("VM Thread")}}}}).build());
    EXPECT_EQ(values_in("gc.jfr", "gcId"), "7 8 ");
    EXPECT_EQ(succeeds("jfr-tool scrub gc.jfr -o copy.jfr; " + jdk_program("jfr") +
                       " print --json copy.jfr | jq -j '.recording.events[].values | .gcId, .longestPause'")
                  .out,
              "7PT0.0000028S8PT0.0000028S");
    EXPECT_EQ(values_in("copy.jfr", "eventThread.javaName"), writes_thread ? "VM Thread VM Thread " : "null null ");
  }
}

TEST_F(DamageTest, AShortRecordIsNamedAndIsAllThatSalvageLoses) {
  ChunkBuilder chunk = notes();
  chunk.event("t.Note", note("a")).event("t.Pair", note("only a key")).event("t.Note", note("b"));
  scratch_.write("short.jfr", chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry("main")}}}}).build());
  for (const std::string command : {"scrub", "convert", "print", "sizes", "audit"})
    EXPECT_THAT(error_of("jfr-tool " + command + " short.jfr"), HasSubstr("in an event of type t.Pair")) << command;
  EXPECT_THAT(succeeds("jfr-tool scrub --salvage short.jfr copy.jfr").err,
              AllOf(HasSubstr("t.Pair"), HasSubstr("in 1 place(s)")));
  EXPECT_EQ(values_in("copy.jfr", "text"), "a b ");
  EXPECT_EQ(values_in("copy.jfr", "eventThread.javaName"), "main main ");
  succeeds("jfr-tool assemble --salvage short.jfr whole.jfr");
  EXPECT_EQ(jdk_digests({scratch_ / "whole.jfr"}).at(0).at("t.Note").count, 2);
}

TEST_F(DamageTest, AnImpossibleSizeCostsOnlyTheRecordsUpToTheNextCheckpoint) {
  ChunkBuilder chunk = notes();
  chunk.event("t.Note", note("a")).event("t.Note", note("DAMAGED")).event("t.Note", note("lost"));
  chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry("main")}}}}).event("t.Note", note("b"));
  std::string bytes = chunk.build();
  bytes.replace(bytes.find("DAMAGED") - 8, 4, "\xff\xff\xff\x7f");
  scratch_.write("size.jfr", bytes);
  EXPECT_THAT(error_of("jfr-tool convert size.jfr"), HasSubstr("wrong size"));
  EXPECT_EQ(values_in("--salvage size.jfr", "text"), "a b ");
}

TEST_F(DamageTest, AnOldRecordingIsSalvagedByRecordToo) {
  using namespace old;
  const std::string types = producer("http://www.oracle.com/hotspot/jdk/", {list({field("bytesRead", int64)})},
                                     {event_type(4100, "java/file_read", 0)});
  const auto read = [](const std::string& fields) { return event(4100, 100, 77, 0, fields); };
  scratch_.write("old.jfr",
                 chunk(types, read(i64(1)) + read(i32(2)) + read(i64(3)) +
                                  checkpoint(200, pool(7, {i32(77) + utf("main")})) + i32(1 << 30) + i32(9)));
  EXPECT_EQ(values_in("--salvage old.jfr", "bytesRead"), "1 3 ");
  EXPECT_EQ(values_in("--salvage old.jfr", "eventThread.osName"), "main main ");
  scratch_.write("old.jfr", chunk(types, read(i32(2))));
  EXPECT_THAT(error_of("jfr-tool convert old.jfr"), HasSubstr("in an event of type jdk.FileRead"));
}

TEST_F(DamageTest, AnOldCodeCacheCountsInKibibytes) {
  using namespace old;
  const std::string types =
      producer("http://www.oracle.com/hotspot/jvm/", {list({field("unallocatedCapacity", uint64, 1)})},
               {event_type(50, "vm/code_cache/stats", 0), event_type(51, "vm/code_cache/full", 0),
                event_type(52, "vm/code_cache/other", 0)});
  scratch_.write("old.jfr",
                 chunk(types, event(50, 9, 0, 0, i64(3)) + event(51, 9, 0, 0, i64(4)) + event(52, 9, 0, 0, i64(5))));
  succeeds("jfr-tool scrub old.jfr once.jfr; jfr-tool scrub once.jfr twice.jfr");
  EXPECT_EQ(values_in("twice.jfr", "unallocatedCapacity"), "3072 4096 5 ");
}

}  // namespace
}  // namespace jfr::test
