#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace jfr::test {

struct Outcome {
  int status = 0;  // The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
};

// A folder that is removed with everything in it, and in which commands run.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, std::string_view content) const;
  std::string read(const std::string& name) const;
  std::vector<std::string> list() const;

  // Runs a bash command line here, with pipefail set, no input, and the built `jfr-tool` on the path.
  Outcome shell(const std::string& command) const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
std::string shell_quoted(const std::string& word);

std::filesystem::path source_dir();
std::filesystem::path binary_dir();

}  // namespace jfr::test
