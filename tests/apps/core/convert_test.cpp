#include "tests/apps/core/tool.hpp"

namespace jfr::test {
namespace {

using Convert = Tool;
using Summary = Tool;
using CommandLine = Tool;

TEST_F(Convert, WritesEveryKindOfValue) {
  EXPECT_THAT(
      output_of("jfr-tool convert in.jfr --include-events Everything"),
      testing::AllOf(
          testing::ContainsRegex(
              R"(^\{"type":"shop.Everything","values":\{"startTime":"[-0-9]{10}T[:0-9]{8}\.[0-9]{9}Z","duration":0,)"),
          HasSubstr(
              R"("javaName":"main","javaThreadId":1,"group":"main"},"stackTrace":null,"flag":true,"tiny":-1,)"
              R"("small":-2,"medium":-3,"large":-9223372036854775807,"unsigned":18446744073709551615,"letter":"é",)"
              R"("single":0.1,"precise":1.0E-5,"unknown":null,"text":"Größe 注文 🔑 \"quoted\"\n","nothing":null,)"
              R"("type":"java.util.ArrayList",)"),
          testing::EndsWith(R"("timeout":90061001000000,"absent":null,"opened":"2023-11-14T22:14:00.000000000Z"}})"
                            "\n")));
}

TEST_F(Convert, ChoosesFieldsAndFrames) {
  const std::string queries = "jfr-tool convert in.jfr --include-events Query ";
  EXPECT_EQ(output_of(queries + "--fields rows,sql | jq -c '.values | keys_unsorted' | uniq"), "[\"rows\",\"sql\"]\n");
  EXPECT_EQ(output_of(queries + "--stack-depth 1 | jq -c '.values.stackTrace.frames[] | [keys_unsorted, .class, "
                                ".method, .descriptor]' | uniq"),
            R"([["class","method","descriptor","line","bci","type"],"Sample","serve","(Ljava/util/Random;)V"])"
            "\n");
  EXPECT_EQ(output_of(queries + "| jq -r '.values.stackTrace.frames[-1].class' | uniq"), "java.lang.Thread\n");
  EXPECT_THAT(folder.shell(queries + "--fields nonesuch").err, HasSubstr("'nonesuch' is no field"));
}

TEST_F(Convert, TheJdkShapeHasTheJdksValues) {
  // One chunk, as the JDK dates later ones by the first one's clock. It also prints the last three wrongly or, by
  // version, differently.
  const std::string sorted =
      " | del(.values.unsigned, .values.maxAge, .values.recordingDuration) | walk(if . == -1 or type == \"number\" and "
      ". > 1e18 then 0 else . end)' | sort | md5sum";
  output_of("head -c $((16#$(od -An -tx1 -j8 -N8 in.jfr | tr -d ' '))) in.jfr >one.jfr");
  EXPECT_EQ(output_of("jfr-tool convert --shape jdk --stack-depth 5 one.jfr | jq -c '." + sorted),
            output_of(jdk_program("jfr") + " print --json one.jfr | jq -c '.recording.events[]" + sorted));
}

TEST_F(Convert, CutsCyclesWhereTheyComeRound) {
  ChunkBuilder builder;
  builder.type("t.Node", {"n int", "next t.Node pooled"}).event_type("t.A", {"node t.Node pooled"}, {}, true);
  builder.event("t.A", Payload().number(1)).event("t.A", Payload().number(2));
  folder.write(
      "in.jfr",
      builder.checkpoint({{"t.Node", {{1, Payload().number(1).number(2)}, {2, Payload().number(2).number(1)}}}})
          .build());
  EXPECT_EQ(output_of("jfr-tool convert in.jfr | jq -c .values.node"),
            "{\"n\":1,\"next\":{\"n\":2,\"next\":null}}\n{\"n\":2,\"next\":{\"n\":1,\"next\":null}}\n");
}

TEST_F(Convert, ASliceThatExpandsBeyondItsShareStaysInOrder) {
  ChunkBuilder builder;
  builder.event_type("t.A", {"n int", "text String"}, {}, true)
      .checkpoint({{"String", {{1, Payload().text(std::string(100'000, 'x'))}}}});
  for (int number = 1; number <= 300; ++number) builder.event("t.A", Payload().number(number).pooled(1));
  folder.write("in.jfr", builder.build());
  EXPECT_EQ(output_of("jfr-tool convert in.jfr | cut -d: -f4 | cut -d, -f1"), output_of("seq 300"));
}

TEST_F(Summary, HasTheJdksLayout) {
  const std::string normal = " summary in.jfr | sed s/CheckPoint/Checkpoint/ | sort";
  EXPECT_EQ(output_of("jfr-tool" + normal), output_of(jdk_program("jfr") + normal));
  EXPECT_EQ(output_of("jfr-tool summary --json in.jfr | jq -c '[.file, .version, .chunks, (.types[] | select(.name == "
                      "\"shop.Query\").count)]'"),
            "[\"in.jfr\",\"2.1\",2,80]\n");
}

TEST_F(Summary, CountsByNameAndShowsControlCharacters) {
  const auto chunk = [](const std::string& type) {
    return ChunkBuilder().event_type(type, {}).event(type, event_start()).record(999, {}).build();
  };
  folder.write("in.jfr", chunk("t.A") + chunk("t.\x1b[2J"));
  EXPECT_THAT(output_of("jfr-tool summary in.jfr | tr -s ' '"),
              testing::AllOf(HasSubstr(" t.A 1 6\n"), HasSubstr(" t.\\u001b[2J 1 6\n"),
                             HasSubstr(" 999 (missing event metadata) 2 6\n")));
}

TEST_F(CommandLine, HelpsAndSuggests) {
  EXPECT_THAT(output_of("jfr-tool --help"), HasSubstr("\n  scrub "));
  EXPECT_EQ(output_of("jfr-tool help scrub"), output_of("jfr-tool scrub --help"));
  EXPECT_THAT(output_of("jfr-tool scrub -h"),
              testing::AllOf(HasSubstr("--exclude-events LIST"), Not(HasSubstr("Examples"))));
  EXPECT_THAT(output_of("jfr-tool version"), testing::StartsWith("jfr-tool "));
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"sanitize in.jfr", "did you mean 'scrub'"},
      {"scrub in.jfr --strict", "did you mean '--policy strict'"},
      {"convert in.jfr --json", "did you mean '--format jsonl'"},
      {"scrub in.jfr --from 1s", "did you mean '--since'"},
      {"scurb", "did you mean 'scrub'"},
      {"convert in.jfr --shape jkd", "did you mean 'jdk'"},
      {"summary in.jfr --jobs 0", "from 1 to"},
      {"convert in.jfr --stack-depth -1", "whole number"},
      {"scrub in.jfr --exclude-events --quiet", "needs a value"},
      {"scrub in.jfr -o a -o b", "more than once"},
      {"", "no command"}};
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = folder.shell("jfr-tool " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(CommandLine, TakesOddFileNames) {
  output_of("cp in.jfr ./-x.jfr && cp in.jfr '[a,b] ü.jfr'");
  EXPECT_EQ(output_of("jfr-tool summary -- -x.jfr"), output_of("jfr-tool summary '[a,b] ü.jfr'"));
}

// Threads start at guessed places in such a stretch. The second text is made of events, so its guess is wrong.
TEST_F(Tool, SummaryCountsALongStretchWithoutCheckpoints) {
  for (const bool misleading : {false, true}) {
    ChunkBuilder chunk;
    chunk.event_type("t.Note", {"text String"}, {}, true);
    std::string text(900, 'x');
    const std::string event{'\3', static_cast<char>(chunk.id_of("t.Note")), '\0'};
    for (std::size_t at = 0; misleading && at < text.size(); at += event.size()) text.replace(at, event.size(), event);
    const Payload payload = Payload().text(text);
    for (int count = 0; count < 40'001; ++count) chunk.event("t.Note", payload);
    folder.write("long.jfr", chunk.build());
    EXPECT_EQ(output_of("jfr-tool summary --json --jobs 2 long.jfr | jq .events"), "40001\n");
  }
}

}  // namespace
}  // namespace jfr::test
