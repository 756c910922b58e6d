#include "filters/jfrpath/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "filters/jfrpath/unicode.hpp"

namespace jfr::jfrpath {
namespace {

constexpr std::size_t context_bytes = 100;

bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  return line;
}

}  // namespace

void Place::fail(std::string_view cause, std::vector<std::string> candidates) const {
  const std::string_view all = *source;
  std::size_t first = offset - std::min(offset, context_bytes);
  std::size_t last = std::min(all.size(), offset + context_bytes);
  while (first > 0 && continues_character(all[first])) --first;
  while (last < all.size() && continues_character(all[last])) ++last;
  const std::string before = (first > 0 ? "..." : "") + on_one_line(all.substr(first, offset - first));
  const std::size_t marked = character_count(all.substr(offset, std::min(size, last - offset)));
  throw QueryError(fmt::format("{}\n  {}{}{}\n  {}{:~<{}}", cause, before,
                               on_one_line(all.substr(offset, last - offset)), last < all.size() ? "..." : "",
                               std::string(character_count(before), ' '), "^", std::max<std::size_t>(marked, 1)),
                   offset, std::move(candidates));
}

}  // namespace jfr::jfrpath
