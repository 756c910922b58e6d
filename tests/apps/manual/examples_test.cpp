// Runs the manual's examples. A block's language says how it is checked; the library's tests build the C++ ones.

#include <absl/strings/match.h>

#include "tests/apps/manual/pages.hpp"
#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

class Examples : public Querying, public testing::WithParamInterface<std::string> {
 protected:
  Examples() {
    const std::string sample = folder.read("in.jfr");
    for (const char* name : {"app.jfr", "recordings/a.jfr", "recordings/eu/b.jfr", "copied-chunks/1.jfr",
                             "repository/2025_03_01_09_30_00_4711/1.jfr"}) {
      folder.write(name, sample);
    }
    std::filesystem::create_directory_symlink(source_dir() / "scripts", folder / "scripts");
  }

  void check(const std::string& language, const std::string& block) const {
    if (language == "console") {
      check_session(block);
    } else if (language == "sh") {
      // One line at a time, since `set -e` overlooks a failure before `&&`.
      for (const std::string& line : lines_of(block)) succeeds("upload() { test -e \"$1\"; }; " + line);
    } else if (language == "jfrpath") {
      for (const std::string& line : lines_of(block)) EXPECT_NE(rows(line, "app.jfr"), "") << line;
    } else if (language == "jfrs") {
      folder.write("example.jfrs", block);
      succeeds(block.starts_with("#!") ? "chmod +x example.jfrs; ./example.jfrs app.jfr"
                                       : "jfr-tool shell app.jfr <example.jfrs");
    } else if (language == "toml") {
      folder.write("rules.toml", block);
      succeeds("jfr-tool scrub --dry-run --rules rules.toml app.jfr");
    } else if (language == "json") {
      folder.write("example.json", block);
      succeeds("jq -e . example.json");
    } else {
      EXPECT_THAT(language, testing::AnyOf("cpp", "c++", "cmake", "python", "sql", "text")) << block;
    }
  }

  static std::vector<std::string> lines_of(const std::string& text) {
    return absl::StrSplit(text, '\n', absl::SkipEmpty());
  }

 private:
  // Commands after `$ `, each followed by what it prints.
  void check_session(const std::string& block) const {
    for (const auto example : absl::StrSplit("\n" + block.substr(0, block.size() - 1), "\n$ ", absl::SkipEmpty())) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(example, absl::MaxSplits('\n', 1));
      const Outcome outcome = run("{ " + parts.first + "; } 2>&1");
      EXPECT_EQ(outcome.out, parts.second + (parts.second.empty() ? "" : "\n")) << parts.first;
    }
  }

  void succeeds(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
  }
};

TEST_P(Examples, Work) {
  const Page page(source_dir() / GetParam());
  for (const auto& [language, block] : page.blocks) check(language, block);

  for (const std::string& line : lines_of(page.prose)) {
    EXPECT_FALSE(line.starts_with("    jfr-tool ") && absl::StrContains(line, " app.jfr"))
        << "an example on the sample belongs in a block that is run:" << line;
  }
}

INSTANTIATE_TEST_SUITE_P(Manual, Examples, testing::ValuesIn(page_names()));

}  // namespace
}  // namespace jfr::test
