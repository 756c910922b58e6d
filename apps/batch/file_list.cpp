#include "apps/batch/file_list.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <unistd.h>

#include "libjfr/io/chunk_frame.hpp"
#include "libjfr/io/stream_window.hpp"

namespace jfr::app {
namespace {

constexpr std::size_t largest_list = 256 << 20;

std::string read_text(File file) {
  const std::string name = file.name();
  const auto window = stream_window(std::move(file));
  const Bytes bytes = window->peek(largest_list + 1);
  std::string_view text = as_text(bytes);
  if (starts_with_magic(bytes)) throw Error(name + ": this is a recording, but --files-from takes a list of names");
  if (text.size() > largest_list) throw Error(name + ": a list of files may have 256 MiB at most");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw Error(name + ": the list is in UTF-16; save it as UTF-8");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  return std::string(text);
}

}  // namespace

std::vector<std::string> read_file_list(const std::string& path) {
  const std::string text =
      read_text(path == "-" ? File::duplicate(STDIN_FILENO, "standard input") : File::open(path, O_RDONLY));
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

}  // namespace jfr::app
