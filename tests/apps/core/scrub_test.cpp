#include "tests/apps/core/tool.hpp"

namespace jfr::test {
namespace {

using Scrub = Tool;

// As HotSpot 11 writes them: the metadata id is always 0.
std::string chunk_of(const std::string& type, const std::string& thread, std::int64_t second,
                     std::uint64_t first_id = 10) {
  ChunkBuilder builder(first_id);
  builder.metadata_id = 0;
  builder.header.start_nanos += second * 1'000'000'000;
  builder.header.start_ticks = second * 1'000'000'000;
  builder.event_type(type, {}).event(type, event_start(builder.header.start_ticks, 1));
  return builder.checkpoint({{"java.lang.Thread", {{1, thread_entry(thread)}}}}).build();
}

TEST_F(Scrub, TheJdkSeesTheSameLessWhatWasRemoved) {
  const Outcome outcome =
      folder.shell("jfr-tool scrub --exclude-events InitialEnvironmentVariable,Query --policy none in.jfr");
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("Removed events:\n  jdk.InitialEnvironmentVariable 6/6\n  shop.Query +80/80\n"));
  EXPECT_THAT(folder.read("in-scrubbed.jfr"), Not(HasSubstr("select * from")));
  auto digests = jdk_digests({folder / "in.jfr", folder / "in-scrubbed.jfr"}, JdkReads::whole_file);
  EXPECT_EQ(digests[0].erase("jdk.InitialEnvironmentVariable") + digests[0].erase("shop.Query"), 2);
  EXPECT_EQ(digests[0], digests[1]);
}

TEST_F(Scrub, GivesTheSameBytesWhateverTheThreadsOrTheRoute) {
  const std::string expected = output_of("jfr-tool scrub in.jfr plain.jfr && cat plain.jfr");
  for (const char* command :
       {"jfr-tool scrub -j 1 in.jfr -", "cat in.jfr | jfr-tool scrub -j 5 -", "jfr-tool scrub plain.jfr -",
        "zstd -q in.jfr -o packed && jfr-tool scrub packed out.jfr.zst && zstd -dc out.jfr.zst"}) {
    EXPECT_TRUE(output_of(command) == expected) << command;
  }
}

TEST_F(Scrub, JoinedRecordingsKeepTheirOwnTypesAndThreadsInTheJdk) {
  folder.write("in.jfr", chunk_of("t.A", "one", 0) + chunk_of("t.B", "one", 1) + chunk_of("t.A", "two", 60) +
                             chunk_of("t.C", "three", 61, 11));
  EXPECT_EQ(kept(""), "t.A t.B t.C");
  EXPECT_EQ(output_of(jdk_program("jfr") +
                      " print --json out.jfr | jq -c '[.recording.events[] | .type, .values.eventThread.javaName]'"),
            R"(["t.A","one","t.B","one","t.A","two","t.C","three"])"
            "\n");
  EXPECT_EQ(output_of("jfr-tool summary --json out.jfr | jq .chunks"), "4\n");
  EXPECT_EQ(kept("--exclude-events t.B"), "t.A t.C");
}

TEST_F(Scrub, APoolsTypeIdNeverChangesItsMeaningForTheJdk) {
  // Shifted by three, the later chunks' threads have the id that classes had in the first.
  folder.write("in.jfr", ChunkBuilder().event_type("t.A", {"c java.lang.Class pooled"}).build() +
                             chunk_of("t.B", "two", 60, 13) + chunk_of("t.B", "three", 90, 13));
  EXPECT_EQ(kept("", ".values.eventThread.javaName"), "three two");
  const auto digests = jdk_digests({folder / "out.jfr"}, JdkReads::whole_file);
  EXPECT_EQ(digests, jdk_digests({folder / "in.jfr"}));
  EXPECT_TRUE(output_of("jfr-tool scrub --policy none out.jfr -") == folder.read("out.jfr"));
}

TEST_F(Scrub, AStartTimeThatIsNotFirstMovesToWhereTheJdkLooks) {
  ChunkBuilder builder;
  builder.event_type("t.A", {"note String", "duration long timespan=TICKS", "startTime long timestamp=TICKS"}, {},
                     true);
  folder.write("in.jfr", builder.event("t.A", Payload().text("x").number(2'000'000'000).number(1'000'000'000)).build());
  EXPECT_EQ(kept(""), "t.A");
  EXPECT_EQ(output_of(jdk_program("jfr") + " print --json out.jfr | jq -c '.recording.events[].values'"),
            R"({"startTime":"2023-11-14T22:13:21Z","duration":"PT2S","note":"x"})"
            "\n");
}

TEST_F(Scrub, UnusualLayoutsLoseNothing) {
  ChunkBuilder builder;
  builder.header.state = 3;
  builder.event_type("t.A", {"tags jdk.types.Symbol pooled array", "note String"});
  builder.checkpoint({{"java.lang.Thread", {{1, thread_entry("one")}}},
                      {"jdk.types.Symbol", {{2, Payload().text("two")}}},
                      {"java.lang.Class", {}},
                      {"String", {{5, Payload().text("pooled")}}}});
  builder.event("t.A", event_start(0, 1).number(1).number(2).pooled(5).text("spare bytes"));
  builder.record(999, Payload().text("undeclared"));
  folder.write("in.jfr", builder.build());

  const Outcome outcome = scrub("");
  EXPECT_THAT(outcome.err, HasSubstr("dropped 1 event(s) of undeclared types"));
  EXPECT_THAT(outcome.err, HasSubstr("dropped 13 spare byte(s)"));
  EXPECT_THAT(folder.read("out.jfr"), Not(testing::AnyOf(HasSubstr("spare bytes"), HasSubstr("undeclared"))));
  EXPECT_EQ(output_of(jdk_program("jfr") + " print --json out.jfr | jq -c '.recording.events[].values | "
                                           "[.eventThread.javaName, .tags[0], .note]'"),
            R"(["one","two","pooled"])"
            "\n");
}

TEST_F(Scrub, DropsEmptiedChunksButNeverAll) {
  EXPECT_EQ(kept("--include-events Everything"), "shop.Everything");
  EXPECT_THAT(output_of(jdk_program("jfr") + " summary out.jfr"), HasSubstr("Chunks: 1\n"));
  EXPECT_THAT(scrub("--exclude-events '*'").err, HasSubstr("removed every event"));
  EXPECT_EQ(jdk_digests({folder / "out.jfr"}, JdkReads::whole_file)[0], Digests{});
}

TEST_F(Scrub, BadInputLeavesNothingBehindAndAnExistingOutputAlone) {
  const std::string whole = folder.read("in.jfr");
  folder.write("out.jfr", "precious");
  for (const std::string& content :
       {std::string(), whole.substr(0, 40), whole.substr(0, whole.size() - 9), std::string(500, 'x')}) {
    folder.write("in.jfr", content);
    for (const char* command : {"jfr-tool scrub in.jfr", "jfr-tool scrub in.jfr -o out.jfr",
                                "jfr-tool convert in.jfr a.jsonl", "jfr-tool summary in.jfr"}) {
      const Outcome outcome = folder.shell(command);
      EXPECT_EQ(outcome.status, 2) << command;
      EXPECT_THAT(outcome.err, HasSubstr("error: in.jfr"));
    }
  }
  EXPECT_THAT(scrub("--exclude-event A").err, HasSubstr("did you mean '--exclude-events'"));
  EXPECT_THAT(folder.list(), ElementsAre("in.jfr", "out.jfr"));
  EXPECT_EQ(folder.read("out.jfr"), "precious");
}

}  // namespace
}  // namespace jfr::test
