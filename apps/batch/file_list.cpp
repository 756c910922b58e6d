#include "apps/batch/file_list.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include <algorithm>

#include "libjfr/io/chunk_frame.hpp"
#include "libjfr/io/text_file.hpp"

namespace jfr::app {
namespace {

constexpr std::size_t largest_list_in_mib = 256;

std::vector<std::string> read_file_list(const std::string& path) {
  const File file = open_file_or_standard_input(path);
  const std::string text = read_text(file, largest_list_in_mib);
  if (starts_with_magic(as_bytes(text)))
    throw Error(file.name() + ": this is a recording, but --files-from takes a list of names");
  const bool exact = text.find('\0') != std::string::npos;
  std::vector<std::string> names =
      absl::StrSplit(text, absl::ByAnyChar(exact ? std::string(1, '\0') : "\r\n"), absl::SkipWhitespace());
  for (std::string& name : names) {
    // Spaces around a name are a slip, unless a file really has them.
    if (!exact && ::access(name.c_str(), F_OK) != 0) absl::StripAsciiWhitespace(&name);
    if (name == "-") name = "./-";
  }
  return names;
}

}  // namespace

void declare_file_lists(Flags& flags, std::vector<std::string>& lists) {
  flags.add_texts("--files-from", "FILE", lists, "Read the inputs' names from this list, one to a line");
}

void add_listed_names(std::vector<std::string>& names, const std::vector<std::string>& lists) {
  if (std::ranges::count(names, "-") + std::ranges::count(lists, "-") > 1)
    throw UsageError("standard input can be read only once");
  for (const std::string& list : lists) {
    for (std::string& name : read_file_list(list)) names.push_back(std::move(name));
  }
  if (names.empty()) throw UsageError(lists.empty() ? "no recording is given" : "--files-from lists no recording");
}

}  // namespace jfr::app
