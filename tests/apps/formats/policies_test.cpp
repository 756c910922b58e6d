#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

using EveryFormat = Formats;

TEST_F(EveryFormat, TakesPoliciesAndFilters) {
  const std::string secret = std::string("hunter2") + "Xq7Lp9Zk";
  ChunkBuilder chunk = with_stack(secret);
  chunk.event_type("jdk.ExecutionSample", {"note String"})
      .event("jdk.ExecutionSample", event_start(0, 1, 1).text(secret));
  folder.write("a.jfr", chunk.build());
  folder.write("secrets.txt", secret + "\n");
  for (const std::string command : {"convert --format csv", "convert --format collapsed", "convert --format pprof",
                                    "convert --format html", "print", "print --json", "print --xml"}) {
    const auto output = [&](const std::string& options) {
      return output_of("jfr-tool " + command + " a.jfr " + options + " | gzip -dcf");
    };
    EXPECT_THAT(output(""), HasSubstr(secret)) << command;
    EXPECT_THAT(output("--policy secrets --secrets-from secrets.txt"),
                AllOf(HasSubstr("outer"), Not(HasSubstr(secret))))
        << command;
    EXPECT_THAT(output("--exclude-threads main"), Not(HasSubstr("outer"))) << command;
  }
}

}  // namespace
}  // namespace jfr::test
