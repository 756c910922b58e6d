#include "filters/logs/encodings.hpp"

#include <utf8proc.h>

#include <array>
#include <cstring>

#include "filters/text/characters.hpp"
#include "libjfr/encoding/utf8.hpp"
#include "libjfr/io/stream_window.hpp"

namespace jfr::filters {
namespace {

constexpr std::int32_t invalid = -1;

// Steps over one character, or one byte that is none. Unlike UTF-8, this allows surrogates.
std::int32_t next_character(std::string_view text, std::size_t& at) {
  const Bytes rest = as_bytes(text).subspan(at);
  if (rest.size() >= 3 && rest[0] == 0xed && rest[1] >> 5 == 5 && rest[2] >> 6 == 2) {
    at += 3;
    return 0xd000 | (rest[1] & 0x3f) << 6 | (rest[2] & 0x3f);
  }
  std::int32_t code = invalid;
  at += std::max<utf8proc_ssize_t>(utf8proc_iterate(rest.data(), std::ssize(rest), &code), 1);
  return code;
}

class Utf16Window final : public StreamWindow {
 public:
  Utf16Window(std::unique_ptr<Window> units, Encoding encoding)
      : units_(std::move(units)), high_(encoding == Encoding::utf16_little ? 1 : 0) {}

 private:
  std::size_t read(std::span<char> into) override {
    std::size_t size = 0;
    for (Bytes in; size + 4 <= into.size() && !(in = units_->peek(4)).empty();) {
      if (in.size() == 1) throw UnpackError("the UTF-16 text ends within a character");
      const auto unit = [&](std::size_t at) {
        return at + 1 < in.size() ? in[at + high_] << 8 | in[at + 1 - high_] : 0;
      };
      const bool is_pair = unit(0) >> 10 == 0x36 && unit(2) >> 10 == 0x37;
      size += utf8proc_encode_char(is_pair ? 0x10000 + ((unit(0) & 0x3ff) << 10 | (unit(2) & 0x3ff)) : unit(0),
                                   reinterpret_cast<utf8proc_uint8_t*>(&into[size]));
      units_->skip(is_pair ? 4 : 2);
    }
    return size;
  }

  std::unique_ptr<Window> units_;
  std::size_t high_;  // Which byte of a unit.
};

// Bells, tabs, line ends and a terminal's escapes are text.
constexpr bool is_control(std::uint8_t byte) { return byte < 7 || (byte > 13 && byte < 32 && byte != 27); }

constexpr std::size_t page_size = 1024;

// A fixed count, so that this becomes vector code.
bool page_has_control(std::string_view page) {
  std::uint8_t found = 0;
  for (std::size_t at = 0; at < page_size; ++at) {
    const auto byte = static_cast<std::uint8_t>(page[at]);
    found |= static_cast<std::uint8_t>(byte < 7) | static_cast<std::uint8_t>(static_cast<std::uint8_t>(byte - 14) < 18);
  }
  return found != 0;
}

// A tenth of random bytes are controls. A log has a stray one, or the zeros that a crash or a rotation leaves.
bool is_unreadable(std::string_view page) {
  constexpr std::size_t shortest_hole = 16;
  constexpr std::size_t shortest_wide_word = 4;
  std::size_t controls = 0;
  std::size_t wide_letters = 0;
  std::size_t last_end = 0;
  bool has_wide_word = false;
  for_each_run(
      page, [](char c) { return is_control(c); },
      [&](Span run) {
        const bool is_zeros = all_are(run.of(page), [](char c) { return c == 0; });
        if (!is_zeros || (run.size() < shortest_hole && run.begin > 0 && run.end < page.size())) controls += run.size();
        wide_letters = is_zeros && run.begin == last_end + 1 ? wide_letters + 1 : 0;
        has_wide_word |= wide_letters >= shortest_wide_word;
        last_end = run.end;
      });
  return has_wide_word || (controls > 2 && controls * 20 > page.size());
}

}  // namespace

Encoding encoding_of(std::string_view head) {
  if (head.starts_with("\xff\xfe")) return Encoding::utf16_little;
  if (head.starts_with("\xfe\xff")) return Encoding::utf16_big;
  head = head.substr(0, 256);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < head.size(); ++at) zeros[at % 2] += head[at] == 0 ? 1 : 0;
  if (std::min(zeros[0], zeros[1]) > 0 || 3 * (zeros[0] + zeros[1]) <= head.size()) return Encoding::bytes;
  return zeros[1] > 0 ? Encoding::utf16_little : Encoding::utf16_big;
}

std::unique_ptr<Window> from_utf16(std::unique_ptr<Window> units, Encoding encoding) {
  return std::make_unique<Utf16Window>(std::move(units), encoding);
}

std::string to_utf16(std::string_view text, Encoding encoding) {
  std::string out;
  out.reserve(2 * text.size());
  const auto put = [&, first = encoding == Encoding::utf16_big ? 8 : 0](std::int32_t unit) {
    out += static_cast<char>(unit >> first);
    out += static_cast<char>(unit >> (8 - first));
  };
  for (std::size_t at = 0; at < text.size();) {
    const std::int32_t code = next_character(text, at);
    if (code > 0xffff) put(0xd800 | (code - 0x10000) >> 10);
    put(code == invalid ? 0xfffd : code > 0xffff ? 0xdc00 | (code & 0x3ff) : code);
  }
  return out;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(as_bytes(text))) return true;
  for (std::size_t at = 0; at < text.size();)
    if (next_character(text, at) == invalid) return false;
  return true;
}

std::string from_latin1(std::string_view text) {
  std::string out;
  for (const std::uint8_t byte : as_bytes(text)) append_utf8(out, byte);
  return out;
}

std::string to_latin1(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    const std::int32_t code = next_character(text, at);
    out += code == invalid || code > 0xff ? '?' : static_cast<char>(code);
  }
  return out;
}

bool has_unreadable_part(std::string_view text) {
  constexpr std::size_t overlap = 16;
  for (std::size_t at = 0; at < text.size(); at += page_size - overlap) {
    const std::string_view page = text.substr(std::min(at, text.size() - std::min(text.size(), page_size)), page_size);
    if ((page.size() < page_size || page_has_control(page)) && is_unreadable(page)) return true;
  }
  return false;
}

}  // namespace jfr::filters
