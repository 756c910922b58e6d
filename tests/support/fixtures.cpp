#include "tests/support/fixtures.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <cstdlib>

namespace jfr::test {

std::vector<Row> rows_of(const std::string& text, char separator) {
  std::vector<Row> rows;
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
    rows.emplace_back(absl::StrSplit(line, separator));
  return rows;
}

std::string sample() { return shell_quoted(source_dir() / "testdata/sample.jfr"); }

std::string jdk_program(const std::string& name) {
  const char* home = std::getenv("JFR_JAVA_HOME");
  return home == nullptr ? name : shell_quoted(std::filesystem::path(home) / "bin" / name);
}

std::vector<Digests> jdk_digests(const std::vector<std::filesystem::path>& files, JdkReads reads) {
  std::string command = fmt::format("{} -XX:+UseSerialGC {}{}", jdk_program("java"),
                                    shell_quoted(source_dir() / "tools/oracle/Digest.java"),
                                    reads == JdkReads::whole_file ? " --whole" : "");
  for (const auto& file : files) command.append(" ").append(shell_quoted(std::filesystem::absolute(file)));
  const Outcome outcome = Scratch().shell(command);

  std::vector<Digests> digests(files.size() == 1 ? 1 : 0);
  for (const Row& row : rows_of(outcome.out, ' ')) {
    if (row[0] == "#") {
      digests.emplace_back();
    } else if (row[0] == "unreadable:") {
      digests.back()["unreadable " + row[1]] = {};
    } else {
      digests.back()[row[0]] = {std::stoull(row.at(1)), row.at(2)};
    }
  }
  if (digests.size() != files.size() || (outcome.status != 0 && outcome.out.empty())) {
    throw std::runtime_error("the JDK's reader did not run: " + outcome.err);
  }
  return digests;
}

std::vector<CorpusFile> corpus() {
  const char* folder = std::getenv("JFR_CORPUS");
  if (folder == nullptr || *folder == '\0') return {};
  const std::filesystem::path root = std::filesystem::absolute(folder);
  std::map<std::string, std::map<std::string, std::uint64_t>> counts;
  for (const Row& row : rows_of(read_file(root / "counts.tsv"), '\t')) {
    if (row[0] != "file") counts[row[0]][row[1]] = std::stoull(row[2]);
  }
  std::vector<CorpusFile> files;
  for (const Row& row : rows_of(read_file(root / "manifest.tsv"), '\t')) {
    if (row[0] != "file") files.push_back({root / "files" / row[0], row[1], row[2], row[4] == "-", counts[row[0]]});
  }
  return files;
}

}  // namespace jfr::test
