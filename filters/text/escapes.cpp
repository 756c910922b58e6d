#include "filters/text/escapes.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace jfr::filters {
namespace {

// -1 unless all of `digits` are a number.
int number_in(std::string_view digits, int base) {
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  return error == std::errc{} && end == digits.end() ? number : -1;
}

Escape ascii(std::size_t size, int code) {
  return code > 0 && code < 0x80 ? Escape{size, static_cast<char>(code)} : Escape{};
}

Escape entity(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 5> named{
      {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}}};
  for (const auto& [name, character] : named)
    if (text.starts_with(name)) return {name.size(), character};
  const std::size_t end = text.starts_with("&#") ? text.substr(0, 8).find(';') : std::string_view::npos;
  if (end == std::string_view::npos) return {};
  const bool hexadecimal = to_lower(text[2]) == 'x';
  return ascii(end + 1, number_in(Span{hexadecimal ? 3U : 2U, end}.of(text), hexadecimal ? 16 : 10));
}

std::size_t next_escape_sign(std::string_view text, std::size_t at, Escapes kinds) {
  if (kinds == Escapes::url) return text.find('%', at);
  return skip(text, at, [](char c) { return !is_one_of(c, "%&\\"); });
}

}  // namespace

Escape escape_at(std::string_view text, std::size_t at, Escapes kinds) {
  text.remove_prefix(at);
  if (text.starts_with('%') && is_hex(char_at(text, 1)) && is_hex(char_at(text, 2)))
    return {3, static_cast<char>(number_in(text.substr(1, 2), 16))};
  if (kinds == Escapes::url) return {};
  if (text.starts_with("\\u") && text.size() >= 6) return ascii(6, number_in(text.substr(2, 4), 16));
  return text.starts_with('&') ? entity(text) : Escape{};
}

Unescaped::Unescaped(std::string_view escaped, Escapes kinds) {
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = next_escape_sign(escaped, at, kinds)) < escaped.size(); ++at) {
    const Escape escape = escape_at(escaped, at, kinds);
    if (escape.size == 0) continue;
    text_.append(Span{copied, at}.of(escaped)).push_back(escape.character);
    copied = at + escape.size;
    escapes_.push_back({text_.size() - 1, copied - text_.size()});
  }
  if (differs()) text_ += escaped.substr(copied);
}

Span Unescaped::in_original(Span span) const {
  const auto position = [&](std::size_t at) {
    const auto next = std::partition_point(escapes_.begin(), escapes_.end(),
                                           [&](const Decoded& escape) { return escape.position < at; });
    return next == escapes_.begin() ? at : at + (next - 1)->saved;
  };
  return {position(span.begin), position(span.end)};
}

std::string percent_encoded(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (is_name_char(c) || c == '*')
      result += c;
    else if (c == ' ')
      result += '+';
    else
      result += fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
  }
  return result;
}

}  // namespace jfr::filters
