#include <fmt/core.h>

#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

using EveryFormat = Formats;

TEST_F(EveryFormat, TakesPoliciesAndFilters) {
  const std::string secret = std::string("hunter2") + "Xq7Lp9Zk";
  ChunkBuilder chunk = with_stack(secret);
  chunk.event_type("jdk.ExecutionSample", {"note String"})
      .event("jdk.ExecutionSample", event_start(0, 1, 1).text(secret))
      .event("jdk.ExecutionSample", event_start().text("of no thread"));
  folder.write("a.jfr", chunk.build());
  folder.write("secrets.txt", secret + "\n");
  for (const std::string command : {"convert --format csv", "convert --format collapsed", "convert --format pprof",
                                    "convert --format html", "print", "print --json", "print --xml"}) {
    const auto output = [&](const std::string& options) {
      return output_of(fmt::format("jfr-tool {} a.jfr {} | gzip -dcf", command, options));
    };
    EXPECT_THAT(output(""), HasSubstr(secret)) << command;
    EXPECT_THAT(output("--policy secrets --secrets-from secrets.txt"),
                AllOf(HasSubstr("outer"), Not(HasSubstr(secret))))
        << command;
    EXPECT_THAT(output("--exclude-threads main"), Not(HasSubstr("outer"))) << command;
  }
}

TEST_F(EveryFormat, ASecretInTheNameOfATypeOrFieldReachesNoHeaderOrFileName) {
  const std::string secret = std::string("hunter2") + "Xq7Lp9Zk";
  ChunkBuilder chunk;
  chunk.event_type("t." + secret, {secret + " int"}, {}, true).event("t." + secret, Payload().number(42));
  folder.write("a.jfr", chunk.build());
  folder.write("secrets.txt", secret + "\n");
  EXPECT_THAT(
      output_of("jfr-tool convert --policy secrets --secrets-from secrets.txt --format csv --split-by-type a.jfr out "
                "&& ls out && cat out/*"),
      AllOf(testing::EndsWith("\n42\n"), Not(HasSubstr(secret))));
  const std::string convert = "jfr-tool convert --secrets-from secrets.txt a.jfr --format ";
  EXPECT_EQ(folder.shell(convert + "csv").err, folder.shell(convert + "jsonl").err)
      << "CSV reads twice, and counts once";
}

TEST_F(EveryFormat, KeepsControlCharactersOffATerminal) {
  ChunkBuilder chunk = with_stack("\x1b[2J");
  chunk.event_type("jdk.ExecutionSample", {"note String"})
      .event("jdk.ExecutionSample", event_start(0, 1, 1).text("\x1b[2J"));
  folder.write("a.jfr", chunk.build());
  for (const std::string command : {"convert --format csv", "convert --format collapsed", "print", "print --xml"}) {
    EXPECT_THAT(output_of("script -qec 'jfr-tool " + command + " a.jfr' /dev/null"),
                AllOf(HasSubstr("\\u001b[2J"), Not(HasSubstr("\x1b"))))
        << command;
  }
}

}  // namespace
}  // namespace jfr::test
