#include "libjfr/codegen/spelling.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "libjfr/model/scalars.hpp"

namespace jfr::codegen {
namespace {

// Keywords, and the macros in lower case that compilers and the C library define.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default"
    " delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq errno i386 linux mips sparc stderr stdin stdout unix ";

bool is_reserved(std::string_view word) { return reserved_words.find(fmt::format(" {} ", word)) != std::string::npos; }

// Nearly all macros have an underscore, so identifiers have none between their words.
std::string capitalised_words(std::string_view name, std::string_view stand_in) {
  std::string words;
  bool starts_word = true;
  for (const char letter : name) {
    if (absl::ascii_isalnum(letter)) words += starts_word ? absl::ascii_toupper(letter) : letter;
    starts_word = !absl::ascii_isalnum(letter);
  }
  return words.empty() || absl::ascii_isdigit(words.front()) ? std::string(stand_in) + words : words;
}

}  // namespace

std::string Identifiers::for_type(std::string_view name) {
  const std::string words = capitalised_words(name, "Type");
  const bool like_a_macro = std::none_of(words.begin(), words.end(), absl::ascii_islower) || words.starts_with("PRI") ||
                            words.starts_with("SCN");
  return distinct(words, like_a_macro);
}

std::string Identifiers::for_member(std::string_view name) {
  std::string words = capitalised_words(name, "Field");
  for (std::size_t at = 0; at < words.size() && absl::ascii_isupper(words[at]); ++at) {
    if (at > 0 && absl::ascii_islower(words[at + 1])) break;
    words[at] = absl::ascii_tolower(words[at]);
  }
  return distinct(words, is_reserved(words));
}

std::string Identifiers::distinct(std::string identifier, bool reserved) {
  const std::size_t use = ++uses_[identifier];
  if (use > 1) return fmt::format("{}_{}", identifier, use);
  return reserved ? identifier + '_' : identifier;
}

bool is_namespace_name(std::string_view name) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(name), "::");
  return parts.front() != "std" && std::all_of(parts.begin(), parts.end(), [](const std::string& part) {
           return !part.empty() && !absl::ascii_isdigit(part.front()) && !is_reserved(part) &&
                  std::all_of(part.begin(), part.end(),
                              [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; });
         });
}

// Two question marks can start a trigraph.
std::string string_literal(std::string_view text) {
  return fmt::format("\"{}\"", absl::StrReplaceAll(absl::CEscape(std::string(text)), {{"?", "\\?"}}));
}

// The full stop keeps a backslash from joining the next line to this one.
std::string comment(std::string_view text) {
  return fmt::format("// {}{}", visible(text), text.ends_with('.') ? "" : ".");
}

}  // namespace jfr::codegen
