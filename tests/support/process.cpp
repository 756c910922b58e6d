#include "tests/support/process.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace jfr::test {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "jfr-test.XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::string Scratch::read(const std::string& name) const { return read_file(path_ / name); }

std::vector<std::string> Scratch::list() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(path_));
  }
  std::sort(names.begin(), names.end());
  return names;
}

Outcome Scratch::shell(const std::string& command) const {
  const Scratch streams;
  const std::string line = fmt::format("cd {} && PATH={}:\"$PATH\" bash -o pipefail -c {} </dev/null >{} 2>{}",
                                       shell_quoted(path_), shell_quoted(binary_dir()), shell_quoted(command),
                                       shell_quoted(streams / "out"), shell_quoted(streams / "err"));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"), streams.read("err")};
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::string shell_quoted(const std::string& word) {
  return fmt::format("'{}'", absl::StrReplaceAll(word, {{"'", "'\\''"}}));
}

std::filesystem::path source_dir() { return JFR_SOURCE_DIR; }
std::filesystem::path binary_dir() { return JFR_BINARY_DIR; }

}  // namespace jfr::test
