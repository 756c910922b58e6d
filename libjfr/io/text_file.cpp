#include "libjfr/io/text_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "jfr/error.hpp"

namespace jfr {

File open_file_or_standard_input(const std::string& path) {
  return path == "-" ? File::duplicate(STDIN_FILENO, "standard input") : File::open(path, O_RDONLY);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string read_text_or_binary(const File& file, std::size_t limit_in_mib) {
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
