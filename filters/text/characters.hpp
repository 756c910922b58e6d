#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "libjfr/encoding/abseil_text.hpp"

namespace jfr::filters {

// A range of a text's bytes.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  constexpr bool empty() const { return end <= begin; }
  constexpr std::size_t size() const { return end - begin; }
  constexpr std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};

// In the text that detectors read, this stands for a mask or a pseudonym. So no verdict depends on the key.
inline constexpr char stand_in = '\x1a';
inline constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(static_cast<char>(c | 0x20)); }

// Digits, the letters up to `last`, and some signs. A table has no branch to mispredict.
class Alphabet {
 public:
  constexpr Alphabet(char last, std::string_view signs) {
    for (char c = '0'; c <= 'z'; ++c)
      members_[static_cast<unsigned char>(c)] = is_digit(c) || (is_letter(c) && (c | 0x20) <= last);
    for (const char c : signs) members_[static_cast<unsigned char>(c)] = true;
  }
  constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

 private:
  std::array<bool, 256> members_{};
};
inline constexpr Alphabet alnum_alphabet('z', "");
inline constexpr Alphabet hex_alphabet('f', "");
inline constexpr Alphabet base64_alphabet('z', "+/_-");
inline constexpr Alphabet name_alphabet('z', "_.-");

constexpr bool is_alnum(char c) { return alnum_alphabet.has(c); }
constexpr bool is_hex(char c) { return hex_alphabet.has(c); }
constexpr bool is_base64(char c) { return base64_alphabet.has(c); }
constexpr bool is_name_char(char c) { return name_alphabet.has(c); }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r' || c == '\0'; }
constexpr bool is_space(char c) { return is_blank(c) || is_line_end(c); }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }
constexpr bool is_non_ascii(char c) { return (c & 0x80) != 0; }
constexpr bool is_slash(char c) { return c == '/' || c == '\\'; }
constexpr bool is_word_char(char c) { return is_alnum(c) || is_non_ascii(c); }
template <std::size_t Size>
[[gnu::always_inline]] constexpr bool is_one_of(char c, const char (&set)[Size]) {
  bool found = false;
#pragma GCC unroll 32
  for (std::size_t at = 0; at < Size - 1; ++at) found |= c == set[at];
  return found;
}
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c | 0x20) : c; }

// Outside the text, before it too, this is NUL, which ends a line.
constexpr char char_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }

constexpr bool has_at(std::string_view text, std::size_t at, std::string_view part) {
  return at <= text.size() && text.substr(at).starts_with(part);
}
constexpr bool has_before(std::string_view text, std::size_t at, std::string_view part) {
  return text.substr(0, at).ends_with(part);
}
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
constexpr bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

// In any letter case. `lower` is in lower case.
constexpr bool has_word_at(std::string_view text, std::size_t at, std::string_view lower) {
  return at <= text.size() && std::ranges::equal(text.substr(at, lower.size()), lower, {}, to_lower);
}
constexpr bool is_among(std::string_view word, std::initializer_list<std::string_view> lower) {
  return std::ranges::any_of(lower, [&](auto one) { return one.size() == word.size() && has_word_at(word, 0, one); });
}

template <typename Test>
[[gnu::always_inline]] constexpr std::size_t skip(std::string_view text, std::size_t at, Test test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

// Goes back over no more than `limit` bytes, which keeps a scan from every position linear.
template <typename Test>
[[gnu::always_inline]] constexpr std::size_t skip_back(std::string_view text, std::size_t at, Test test,
                                                       std::size_t limit = 256) {
  for (; at > 0 && limit > 0 && test(text[at - 1]); --limit) --at;
  return at;
}

template <typename Test>
[[gnu::always_inline]] constexpr bool all_are(std::string_view text, Test test) {
  return skip(text, 0, test) == text.size();
}
template <typename Test>
[[gnu::always_inline]] constexpr bool any_is(std::string_view text, Test test) {
  std::size_t at = 0;
  while (at < text.size() && !test(text[at])) ++at;
  return at < text.size();
}

constexpr std::size_t line_end(std::string_view text, std::size_t at) {
  return skip(text, at, [](char c) { return !is_line_end(c); });
}
constexpr std::size_t word_end(std::string_view text, std::size_t at) {
  return skip(text, at, [](char c) { return !is_space(c); });
}

constexpr Span trimmed(std::string_view text, Span span) {
  while (!span.empty() && is_space(text[span.begin])) ++span.begin;
  while (!span.empty() && is_space(text[span.end - 1])) --span.end;
  return span;
}

// Without the punctuation at its ends.
constexpr Span core_of(std::string_view text, Span span) {
  while (!span.empty() && !is_word_char(text[span.begin])) ++span.begin;
  while (!span.empty() && !is_word_char(text[span.end - 1])) --span.end;
  return span;
}

// Calls `visit(Span)` for each longest run of characters that pass `test`.
template <typename Test, typename Visit>
constexpr void for_each_run(std::string_view text, Test test, Visit visit) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!test(text[at])) continue;
    const Span run{at, skip(text, at, test)};
    visit(run);
    at = run.end;
  }
}

// Whether `accept(std::string_view)` holds for each such run.
template <typename Test, typename Accept>
constexpr bool all_runs(std::string_view text, Test test, Accept accept) {
  bool all = true;
  for_each_run(text, test, [&](Span run) { all = all && accept(run.of(text)); });
  return all;
}

inline std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

}  // namespace jfr::filters
