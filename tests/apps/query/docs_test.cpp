// Runs the examples in the manual, with the sample recording as app.jfr.

#include <absl/strings/str_split.h>

#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

class Manual : public Querying, public testing::WithParamInterface<const char*> {
 protected:
  // Commands after `$ `, each followed by what it prints.
  void check_session(const std::string& block) const {
    for (const auto example : absl::StrSplit("\n" + block.substr(0, block.size() - 1), "\n$ ", absl::SkipEmpty())) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(example, absl::MaxSplits('\n', 1));
      const Outcome outcome = run("{ " + parts.first + "; } 2>&1");
      EXPECT_EQ(outcome.out, parts.second + (parts.second.empty() ? "" : "\n")) << parts.first;
    }
  }

  void check(const std::string& language, const std::string& block) const {
    if (language == "console") return check_session(block);
    if (language == "jfrs") {
      folder.write("example.jfrs", block);
      const bool is_program = block.starts_with("#!");
      const Outcome outcome =
          run(is_program ? "chmod +x example.jfrs; ./example.jfrs app.jfr" : "jfr-tool shell app.jfr <example.jfrs");
      EXPECT_EQ(outcome.status, 0) << block << outcome.err;
      return;
    }
    for (const auto line : absl::StrSplit(block, '\n', absl::SkipEmpty())) {
      if (language == "jfrpath") {
        EXPECT_NE(rows(std::string(line), "app.jfr"), "") << line;
      } else {
        EXPECT_EQ(language, "sh");
        output_of(std::string(line));
      }
    }
  }
};

TEST_P(Manual, ExamplesWork) {
  folder.write("app.jfr", folder.read("in.jfr"));
  const std::vector<std::string> pieces = absl::StrSplit(read_file(source_dir() / "docs" / GetParam()), "```");
  ASSERT_GT(pieces.size(), 2U);
  for (std::size_t index = 1; index < pieces.size(); index += 2) {
    const std::pair<std::string, std::string> block = absl::StrSplit(pieces[index], absl::MaxSplits('\n', 1));
    check(block.first, block.second);
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::Values("jfrpath.md", "shell.md", "time-windows.md"));

}  // namespace
}  // namespace jfr::test
