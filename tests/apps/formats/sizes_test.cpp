#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

class Sizes : public Formats {
 protected:
  std::string advice(ChunkBuilder& chunk) const {
    folder.write("a.jfr", chunk.build());
    return output_of(R"jq(jfr-tool sizes --json a.jfr | jq -r '.advice[] | "\(.kind) \(.field) \(.saves)"')jq");
  }

  // The total, where every level adds up to the one above.
  static constexpr const char* checked_total = R"( | jq 'select(([.parts[]] | add) == .bytes
      and all(.types[]; ([.fields[].bytes] | add) == .bytes) and ([.types[].bytes] | add // 0) == .parts.events
      and ([.pools[].bytes] | add // 0) == .parts.reachableConstants + .parts.unreachableConstants
      and all(.parts[]; . <= 1e12)) | if .translated then "translated" else .bytes end')";
};

TEST_F(Sizes, ThePartsAddUpToTheFile) {
  EXPECT_EQ(output_of(std::string("jfr-tool sizes --json in.jfr") + checked_total), output_of("wc -c <in.jfr"));
  EXPECT_EQ(
      output_of("jfr-tool sizes --json in.jfr | jq -c '[.types[] | [.name, .count, .bytes]] | sort'"),
      output_of(
          "jfr-tool summary --json in.jfr | jq -c '[.types[] | select(.count > 0) | [.name, .count, .bytes]] | sort'"));
}

TEST_F(Sizes, ThePartsAddUpForEveryPublicRecording) {
  const std::vector<CorpusFile> files = corpus();
  if (files.empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  for (const CorpusFile& file : files) {
    if (file.damaged || file.container == "zip") continue;
    const std::string path = shell_quoted(file.path);
    const std::string unpack = file.container == "lz4" ? "lz4 -dc <" : "gzip -dcf <";
    EXPECT_EQ(output_of("jfr-tool sizes --json " + path + checked_total),
              file.format == "0.9" ? "\"translated\"\n" : output_of(unpack + path + " | wc -c"))
        << path;
  }
}

TEST_F(Sizes, ScrubbingLeavesNothingUnreachable) {
  const std::string unreachable = " | jq '.parts.unreachableConstants > 0'";
  EXPECT_EQ(output_of("jfr-tool sizes --json in.jfr" + unreachable), "true\n");
  EXPECT_EQ(output_of("jfr-tool scrub -q --policy none in.jfr - | jfr-tool sizes --json -" + unreachable), "false\n");
}

TEST_F(Sizes, BarsAreForATerminal) {
  EXPECT_THAT(output_of("jfr-tool sizes in.jfr"), Not(HasSubstr("█")));
  EXPECT_THAT(output_of("script -qec 'jfr-tool sizes in.jfr' /dev/null"), HasSubstr("█"));
}

TEST_F(Sizes, ThePublishedFiguresHoldInARealRecording) {
  output_of("env -i \"$(command -v " + jdk_program("java") + ")\" " +
            shell_quoted(source_dir() / "tests/apps/formats/SizedEvents.java") +
            " real.jfr && jfr-tool sizes --json real.jfr >sizes.json");
  const auto figure = [&](const std::string& expression) {
    return std::stod(
        output_of("jq 'def of(t): .types[] | select(.name == \"t.\" + t); "
                  "def own(t): [of(t).fields[6:][].perEvent] | add; "
                  "def saves(t): [.advice[] | select(.type == \"t.\" + t) | .perEvent] | add // 0; " +
                  expression + "' sizes.json"));
  };
  EXPECT_EQ(figure(R"(of("Empty").count)"), 100'000);
  // Since JDK 17 a small event's size takes one byte, and not four. Its start takes four or five.
  EXPECT_NEAR(figure(R"(of("Empty") | .perEvent - .fields[0].perEvent + 4)"), 12, 2.1);
  EXPECT_EQ(figure(R"(own("Minimum") - own("Zero"))"), 8);
  EXPECT_EQ(figure(R"(own("Epoch") - own("Difference"))"), 5);
  EXPECT_EQ(figure(R"(own("Booleans") - own("Mask"))"), 3);
  EXPECT_EQ(figure(R"(saves("Minimum"))"), 8);
  EXPECT_NEAR(figure(R"(saves("Epoch"))"), 5, 0.01);
  EXPECT_EQ(figure(R"(saves("Booleans"))"), 3);
  EXPECT_EQ(figure(R"(saves("Empty") + saves("Zero") + saves("Difference") + saves("Mask"))"), 0);
}

TEST_F(Sizes, SavingsComeFromTheValues) {
  ChunkBuilder chunk;
  chunk.event_type("t.E", {"delta long", "flags int", "name String", "nanos long", "address long"});
  for (std::uint64_t index = 0; index < 100; ++index) {
    chunk.event("t.E", event_start(index * 1000)
                           .number(-2)
                           .number(1 << 20)
                           .text("0123456789")
                           .number((1ULL << 40) + index * 1000)
                           .number(1ULL << 46));
  }
  EXPECT_EQ(advice(chunk),
            "repeated-strings name 987\nnegative-values delta 800\nabsolute-clock nanos 401\nmask-order flags 200\n");
}

TEST_F(Sizes, AWideMaskHasItsCommonFlagsLow) {
  std::vector<std::string> fields;
  fields.reserve(10);
  for (char name = 'a'; name < 'k'; ++name) fields.push_back(name + std::string(" boolean"));
  ChunkBuilder chunk;
  chunk.event_type("t.E", fields);
  for (int index = 0; index < 100; ++index) {
    Payload payload = event_start();
    for (int flag = 0; flag < 10; ++flag) payload.byte(flag == 0 || flag == 9 || index == 0 ? 1 : 0);
    chunk.event("t.E", payload);
  }
  EXPECT_EQ(advice(chunk), "booleans null 899\n");
}

}  // namespace
}  // namespace jfr::test
