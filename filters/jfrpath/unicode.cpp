#include "filters/jfrpath/unicode.hpp"

#include <algorithm>
#include <bit>
#include <clocale>
#include <cwchar>
#include <cwctype>

#include "libjfr/encoding/utf8.hpp"

namespace jfr::jfrpath {
namespace {

// The same tables whatever the user's locale, so that results are too.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

std::size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_character(rest);
  return text.substr(0, text.size() - rest.size());
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const int ones = std::countl_one(lead);
  const std::string_view bytes = text.substr(0, std::clamp(ones, 1, 4));
  char32_t character = lead & (0xff >> ones);
  for (const char byte : bytes.substr(1)) character = character << 6 | (byte & 0x3f);
  text.remove_prefix(bytes.size());
  return character;
}

std::string with_case(std::string_view text, bool upper) {
  const Utf8Locale locale;
  std::string changed;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    append_utf8(changed, upper ? std::towupper(character) : std::towlower(character));
  }
  return changed;
}

int character_width(char32_t character) {
  if (character >= ' ' && character <= '~') return 1;
  const Utf8Locale locale;
  return character == 0 ? -1 : wcwidth(static_cast<wchar_t>(character));
}

}  // namespace jfr::jfrpath
