#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// How the shell cuts up a line.
namespace jfr::app {

std::string_view trimmed(std::string_view text);

// Follows quotes and brackets through a line, a character at a time.
struct Nesting {
  void pass(char character);
  bool outermost() const { return quote == 0 && closers.empty(); }

  char quote = 0;
  bool escaping = false;
  std::string closers;  // Of the open brackets, the innermost last.
};

// At spaces outside quotes and brackets. The words are as they were typed.
std::vector<std::string_view> split_words(std::string_view line);
// Up to a `#` that stands at the start of a word.
std::string_view without_comment(std::string_view line);

// Takes away quotes, and backslashes before spaces and quotes.
std::string plain_word(std::string_view word);
std::string in_quotes(std::string_view text);

// The length of the `${…}`, `$1` or `$@` that the text starts with, or 0.
std::size_t reference_size(std::string_view text, bool arguments_too);

// Replaces each reference, and tells `expand` whether it is within quotes. A backslash before one keeps it as it is.
std::string substitute(std::string_view text, bool arguments_too,
                       const std::function<std::string(std::string_view reference, bool quoted)>& expand);

}  // namespace jfr::app
