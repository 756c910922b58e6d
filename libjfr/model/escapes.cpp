#include <fmt/core.h>

#include <cstring>

#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

// Whether any of eight bytes is a quote, a backslash or outside printable ASCII.
bool needs_a_look(std::uint64_t word) {
  constexpr std::uint64_t each = 0x0101010101010101;
  const auto has = [&](std::uint8_t byte) { return (word ^ each * byte) - each; };
  return ((word | (word + each) | (word - each * ' ') | has('"') | has('\\')) & each * 0x80) != 0;
}

struct Character {
  char32_t code = 0;
  std::size_t size = 1;
};

// Enough of UTF-8 to tell the characters that are escaped; any other byte passes by itself.
Character character_at(std::string_view text) {
  const auto byte = [&](std::size_t index) { return static_cast<char32_t>(static_cast<std::uint8_t>(text[index])); };
  if (byte(0) == 0xc2 && text.size() >= 2) return {byte(1), 2};
  if (byte(0) == 0xe2 && text.size() >= 3) return {0x2000 | (byte(1) & 0x3f) << 6 | (byte(2) & 0x3f), 3};
  return {byte(0) < 0x80 ? byte(0) : U'?'};
}

bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

void put_escape(Buffer& out, char32_t code) {
  switch (code) {
    case '"': return out.append("\\\"");
    case '\\': return out.append("\\\\");
    case '\n': return out.append("\\n");
    case '\r': return out.append("\\r");
    case '\t': return out.append("\\t");
    default: return out.append(fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code)));
  }
}

template <bool json>
void put_escaped(Buffer& out, std::string_view text) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    std::uint64_t word = 0;
    if (text.size() >= sizeof word) {
      // The last word overlaps the one before it.
      const std::size_t from = std::min(at, text.size() - sizeof word);
      std::memcpy(&word, &text[from], sizeof word);
      if (!needs_a_look(word)) {
        at = from + sizeof word;
        continue;
      }
    }
    for (const std::size_t end = std::min(at + sizeof word, text.size()); at < end;) {
      const auto [code, size] = character_at({&text[at], text.size() - at});
      if (is_control(code) || (json && (code == '"' || code == '\\'))) {
        out.append(text.substr(copied, at - copied));
        put_escape(out, code);
        copied = at + size;
      }
      at += size;
    }
  }
  out.append(text.substr(copied));
}

}  // namespace

void put_json_string(Buffer& out, std::string_view text) {
  out.push_back('"');
  put_escaped<true>(out, text);
  out.push_back('"');
}

void put_visible(Buffer& out, std::string_view text) { put_escaped<false>(out, text); }

std::string visible(std::string_view text) {
  Buffer out;
  put_visible(out, text);
  return std::string(out.text());
}

}  // namespace jfr
