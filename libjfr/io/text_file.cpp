#include "libjfr/io/text_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <set>
#include <tuple>

#include "jfr/error.hpp"

namespace jfr {
namespace {

// With the time, since a new file can get the number of a deleted one.
using FileVersion = std::tuple<FileIdentity, std::int64_t, std::int64_t>;

FileVersion version_of(const struct stat& status) {
  return {identity_of(status), status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

std::mutex read_files_mutex;

std::set<FileVersion>& read_files() {
  static std::set<FileVersion> files;
  return files;
}

}  // namespace

bool was_read_as_text(const struct stat& status) {
  const std::lock_guard lock(read_files_mutex);
  return read_files().contains(version_of(status));
}

File open_file_or_standard_input(const std::string& path) {
  return path == "-" ? File::duplicate(STDIN_FILENO, "standard input") : File::open(path, O_RDONLY);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string read_text_or_binary(const File& file, std::size_t limit_in_mib) {
  if (const struct stat status = file.status(); S_ISREG(status.st_mode)) {
    const std::lock_guard lock(read_files_mutex);
    read_files().insert(version_of(status));
  }
  std::string text;
  std::array<char, 1 << 16> block;
  while (const std::size_t size = file.read(block)) {
    if (text.size() + size > limit_in_mib << 20)
      throw Error(fmt::format("{}: it is larger than the limit of {} MiB", file.name(), limit_in_mib));
    text.append(block.data(), size);
  }
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  return text;
}

std::string read_text(const File& file, std::size_t limit_in_mib) {
  std::string text = read_text_or_binary(file, limit_in_mib);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw Error(file.name() + ": it is in UTF-16; save it as UTF-8");
  return text;
}

}  // namespace jfr
