// Public recordings of formats 1.0 and 2.x, from many writers.

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

class Corpus : public testing::Test {
 protected:
  void SetUp() override {
    std::erase_if(files, [](const CorpusFile& file) { return file.damaged || file.format == "0.9"; });
    if (files.empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  }

  // From lines of a count and a name.
  Counts counts_from(const std::string& command) const {
    const Outcome outcome = folder.shell(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::istringstream lines(outcome.out);
    Counts counts;
    std::string name;
    for (std::uint64_t count = 0; lines >> count >> name;) counts[name] = count;
    return counts;
  }

  // The JDK shows null for a constant that only the previous chunk defines, and the copy has it.
  bool only_fills_gaps(const std::string& type, const std::filesystem::path& in,
                       const std::filesystem::path& out) const {
    const std::string print = fmt::format("{} print --json --stack-depth 64 --events {}", jdk_program("jfr"), type);
    return folder
               .shell(fmt::format("jq -se '. as [$a, $b] | ($a | [paths(. == null)]) as $gaps | $a != $b and $a == "
                                  "(reduce $gaps[] as $gap ($b; setpath($gap; null)))' <({0} {1}) <({0} {2})",
                                  print, shell_quoted(in), shell_quoted(out)))
               .status == 0;
  }

  std::vector<CorpusFile> files = corpus();
  Scratch folder;
};

TEST_F(Corpus, SummaryAndConvertFindEveryEvent) {
  for (const CorpusFile& file : files) {
    const std::string path = shell_quoted(file.path);
    Counts by_modern_name;
    for (const auto& [name, count] : file.counts)
      by_modern_name[absl::StrReplaceAll(name, {{"com.oracle.jdk.", "jdk."}})] = count;
    EXPECT_EQ(counts_from(fmt::format(
                  "jfr-tool summary --json {} | jq -r '.types[] | select(.count > 0) | .count, .name'", path)),
              file.counts)
        << path;
    EXPECT_EQ(counts_from(fmt::format(
                  "jfr-tool convert --stack-depth 1 {} | cut -d '\"' -f 4 | LC_ALL=C sort | uniq -c", path)),
              by_modern_name)
        << path;
  }
}

TEST_F(Corpus, TheJdkSeesTheSameInEachScrubbedCopy) {
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> outputs;
  for (const CorpusFile& file : files) {
    inputs.push_back(folder / fmt::format("{}.jfr", inputs.size()));
    outputs.push_back(folder / fmt::format("{}-scrubbed.jfr", outputs.size()));
    const Outcome outcome = folder.shell(
        fmt::format("{} <{} >{} && jfr-tool scrub --policy none --exclude-events InitialEnvironmentVariable {}",
                    file.container == "lz4" ? "lz4 -dc" : "gzip -dcf", shell_quoted(file.path),
                    shell_quoted(inputs.back()), shell_quoted(inputs.back())));
    ASSERT_EQ(outcome.status, 0) << file.path << outcome.err;
  }
  std::vector<Digests> before = jdk_digests(inputs);
  const std::vector<Digests> after = jdk_digests(outputs);
  const std::vector<Digests> whole = jdk_digests(outputs, JdkReads::whole_file);
  const auto removed = [](const auto& row) { return row.first.ends_with("jdk.InitialEnvironmentVariable"); };
  const auto unreadable = [](const auto& row) { return row.first.starts_with("unreadable"); };
  for (std::size_t index = 0; index < files.size(); ++index) {
    std::erase_if(before[index], removed);
    std::erase_if(files[index].counts, removed);
    // The JDK cannot read an original that has an empty pool; the copy's counts are still checked.
    if (std::none_of(before[index].begin(), before[index].end(), unreadable)) {
      EXPECT_EQ(after[index].size(), before[index].size()) << files[index].path;
      for (const auto& [type, digest] : before[index]) {
        EXPECT_TRUE(after[index].at(type) == digest || only_fills_gaps(type, inputs[index], outputs[index]))
            << files[index].path << type;
      }
    }
    Counts counts;
    for (const auto& [name, digest] : whole[index]) counts[name] = digest.count;
    EXPECT_EQ(counts, files[index].counts) << files[index].path;
  }
}

TEST_F(Corpus, TheJdkReadsACopyOfManyWritersJoined) {
  std::string names;
  for (const CorpusFile& file : files) {
    if (std::filesystem::file_size(file.path) < 500'000) names += " " + shell_quoted(file.path);
  }
  const Outcome outcome =
      folder.shell("jfr-tool assemble -o all.jfr" + names + " && jfr-tool scrub --policy none all.jfr");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Digests whole = jdk_digests({folder / "all-scrubbed.jfr"}, JdkReads::whole_file).at(0);
  Counts counts;
  for (const auto& [name, digest] : whole) counts[name] = digest.count;
  EXPECT_EQ(counts,
            counts_from("jfr-tool summary --json all.jfr | jq -r '.types[] | select(.count > 0) | .count, .name'"));
}

}  // namespace
}  // namespace jfr::test
