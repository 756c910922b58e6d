#pragma once

#include <absl/strings/str_split.h>

#include <algorithm>

#include "tests/support/process.hpp"

namespace jfr::test {

// The README and all under docs/, relative to the project.
inline std::vector<std::string> page_names() {
  std::vector<std::string> names{"README.md"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_dir() / "docs")) {
    if (entry.path().extension() == ".md") names.push_back(entry.path().lexically_relative(source_dir()));
  }
  std::sort(names.begin(), names.end());
  return names;
}

// A Markdown file, as its fenced blocks and the text around them.
struct Page {
  explicit Page(const std::filesystem::path& path) {
    bool fenced = false;
    for (const auto piece : absl::StrSplit(read_file(path), "```")) {
      if (fenced)
        blocks.push_back(absl::StrSplit(piece, absl::MaxSplits('\n', 1)));
      else
        prose += std::string(piece);
      fenced = !fenced;
    }
  }

  std::vector<std::pair<std::string, std::string>> blocks;  // Language and content.
  std::string prose;
};

}  // namespace jfr::test
