#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>

#include "tests/support/chunk_builder.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

std::string example(const std::string& name) { return shell_quoted(binary_dir() / "examples" / name); }

TEST(Examples, CountSamplesByThreadAsTheJdkDoes) {
  const Scratch scratch;
  const std::string expected =
      scratch
          .shell(fmt::format("{} print --json --events jdk.ExecutionSample {} | jq -r '[.recording.events[].values"
                             ".sampledThread.javaThreadId] | group_by(.)[] | \"\\(.[0]) \\(length)\"'",
                             jdk_program("jfr"), sample()))
          .out;
  ASSERT_NE(expected, "");
  for (const char* name : {"count_samples", "count_samples_untyped", "count_samples_parallel"}) {
    EXPECT_EQ(scratch.shell(example(name) + " " + sample()).out, expected) << name;
  }
}

TEST(Examples, KeepTheTenSecondsBeforeTheEarliestOverload) {
  constexpr std::int64_t second = 1'000'000'000;
  ChunkBuilder builder;
  builder.event_type("jdk.CPULoad", {"machineTotal float"}).event_type("t.Mark", {"at int"});
  for (const auto& [at, load] : {std::pair(50, 0.99F), {10, 0.95F}, {30, 0.96F}}) {
    Payload payload = event_start(at * second);
    for (const int shift : {24, 16, 8, 0}) payload.byte(std::bit_cast<std::uint32_t>(load) >> shift);
    builder.event("jdk.CPULoad", payload);
  }
  for (const int at : {5, 19, 20, 29, 31, 45}) builder.event("t.Mark", event_start(at * second).number(at));
  const Scratch scratch;
  scratch.write("in.jfr", builder.build());
  const Outcome outcome = scratch.shell("cat in.jfr | " + example("before_overload") +
                                        " - - | jfr-tool convert - | jq -r '.values.at // .type'");
  EXPECT_EQ(outcome.out, "jdk.CPULoad\n20\n29\n") << outcome.err;
}

TEST(Examples, RedactJavaHomeAndNothingElse) {
  const Scratch scratch;
  const Outcome outcome = scratch.shell(
      fmt::format("{0} {1} out.jfr && diff <(jfr-tool convert {1}) <(jfr-tool convert out.jfr) | sed -n 's/^> //p' | "
                  "jq -r '.values.key + .values.value' | uniq",
                  example("redact_java_home"), sample()));
  EXPECT_EQ(outcome.out, "java.home[REDACTED]\n") << outcome.err;
}

TEST(Examples, RedactByPolicyAsScrubDoes) {
  const Outcome outcome = Scratch().shell(fmt::format(
      "{0} {1} ours.jfr && jfr-tool scrub {1} theirs.jfr --redact 'jdk.InitialSystemProperty[key=\"java.home\"]/value' "
      "&& cmp ours.jfr theirs.jfr && grep -ca not-a-real-password ours.jfr",
      example("redact_secrets"), sample()));
  EXPECT_EQ(outcome.out, "0\n") << outcome.err;
}

TEST(Examples, AreShownWholeInTheManual) {
  const std::string manual = read_file(source_dir() / "docs/library.md");
  for (const auto& file : std::filesystem::directory_iterator(source_dir() / "examples")) {
    if (file.path().extension() != ".cpp") continue;
    EXPECT_TRUE(manual.find("```cpp\n" + read_file(file) + "```\n") != std::string::npos) << file;
  }
}

}  // namespace
}  // namespace jfr::test
