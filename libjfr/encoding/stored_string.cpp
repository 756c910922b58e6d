#include "jfr/detail/stored_string.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "jfr/detail/cursor.hpp"
#include "libjfr/encoding/utf8.hpp"

namespace jfr {
namespace {

constexpr char32_t replacement = 0xfffd;

// Joins surrogate pairs, which both UTF-16 and the JVM's modified UTF-8 use.
class TextBuilder {
 public:
  explicit TextBuilder(std::string& text) : text_(text) { text_.clear(); }

  void add(char32_t unit) {
    if (high_ != 0 && (unit & ~0x3ffU) == 0xdc00) {
      unit = 0x10000 + ((high_ & 0x3ff) << 10 | (unit & 0x3ff));
      high_ = 0;
    }
    flush();
    if ((unit & ~0x3ffU) == 0xd800) {
      high_ = unit;
    } else {
      append_utf8(text_, unit);
    }
  }

  void add_ascii(Bytes run) {
    if (run.empty()) return;
    flush();
    text_.append(as_text(run));
  }

  void flush() {
    if (high_ != 0) append_utf8(text_, replacement);
    high_ = 0;
  }

 private:
  std::string& text_;
  char32_t high_ = 0;
};

// Like standard UTF-8, but it lets surrogates and the two-byte NUL through.
char32_t next_modified_utf8(Cursor& cursor) {
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  const std::uint8_t lead = cursor.byte();
  const int length = std::countl_one(lead);
  if (length < 2 || length > 4) return replacement;
  char32_t unit = lead & 0x7f >> length;
  for (int index = 1; index < length; ++index) {
    if (cursor.remaining() == 0 || (*cursor.at() & 0xc0) != 0x80) return replacement;
    unit = unit << 6 | (cursor.byte() & 0x3f);
  }
  const bool nul = length == 2 && unit == 0;
  return nul || (unit >= smallest[length] && unit <= 0x10ffff) ? unit : replacement;
}

}  // namespace

bool is_ascii(Bytes bytes) {
  std::uint64_t seen = 0;
  std::uint64_t word = 0;
  if (bytes.size() < sizeof word) {
    for (const std::uint8_t byte : bytes) seen |= byte;
    return seen < 0x80;
  }
  for (std::size_t at = 0; at + sizeof word < bytes.size(); at += sizeof word) {
    std::memcpy(&word, &bytes[at], sizeof word);
    seen |= word;
  }
  std::memcpy(&word, &bytes[bytes.size() - sizeof word], sizeof word);
  return ((seen | word) & 0x8080808080808080) == 0;
}

void append_utf8(std::string& out, char32_t code_point) {
  if (code_point < 0x80) return out.push_back(static_cast<char>(code_point));
  if ((code_point & ~0x7ffU) == 0xd800) code_point = replacement;
  const int tail = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  out.push_back(static_cast<char>(0xff80 >> tail | code_point >> 6 * tail));
  for (int index = tail; index-- > 0;) out.push_back(static_cast<char>(0x80 | (code_point >> 6 * index & 0x3f)));
}

std::string_view StoredString::text(std::string& scratch) const {
  // ASCII has the same bytes in all three encodings.
  if (is_ascii(content)) return as_text(content);
  TextBuilder builder(scratch);
  for (Cursor cursor(content); cursor.remaining() > 0;) {
    std::size_t plain = 0;
    while (plain + 8 <= cursor.remaining() && is_ascii({cursor.at() + plain, 8})) plain += 8;
    while (plain < cursor.remaining() && cursor.at()[plain] < 0x80) ++plain;
    builder.add_ascii(cursor.take(plain));
    if (cursor.remaining() == 0) break;
    switch (encoding) {
      case StringEncoding::utf8: builder.add(next_modified_utf8(cursor)); break;
      case StringEncoding::utf16: builder.add(static_cast<char16_t>(cursor.varint())); break;
      default: builder.add(cursor.byte());
    }
  }
  builder.flush();
  return scratch;
}

}  // namespace jfr
