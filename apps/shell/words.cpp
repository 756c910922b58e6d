#include "apps/shell/words.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "filters/jfrpath/literals.hpp"
#include "libjfr/encoding/abseil_text.hpp"

namespace jfr::app {

std::string_view trimmed(std::string_view text) { return from_abseil(absl::StripAsciiWhitespace(for_abseil(text))); }

void Nesting::pass(char character) {
  constexpr std::string_view opening = "([{";
  if (std::exchange(escaping, false)) return;
  if (character == '\\') {
    escaping = true;
  } else if (quote != 0) {
    if (character == quote) quote = 0;
  } else if (character == '"' || character == '\'') {
    quote = character;
  } else if (const std::size_t kind = opening.find(character); kind != std::string_view::npos) {
    closers += ")]}"[kind];
  } else if (closers.ends_with(character)) {
    closers.pop_back();
  }
}

std::vector<std::string_view> split_words(std::string_view line) {
  std::vector<std::string_view> words;
  Nesting nesting;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at == line.size() || (absl::ascii_isspace(line[at]) && nesting.outermost() && !nesting.escaping)) {
      if (at > start) words.push_back(line.substr(start, at - start));
      start = at + 1;
    } else {
      nesting.pass(line[at]);
    }
  }
  return words;
}

std::string_view without_comment(std::string_view line) {
  for (const std::string_view word : split_words(line)) {
    if (word.starts_with('#')) return trimmed(line.substr(0, word.data() - line.data()));
  }
  return line;
}

std::string plain_word(std::string_view word) {
  std::string plain;
  char quote = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const char character = word[at];
    if (character == '\\' && word.substr(at + 1, 1).find_first_of(" \"'\\") == 0) {
      plain += word[++at];
    } else if (character == quote) {
      quote = 0;
    } else if (quote == 0 && (character == '"' || character == '\'')) {
      quote = character;
    } else {
      plain += character;
    }
  }
  return plain;
}

std::string in_quotes(std::string_view text) { return '"' + jfrpath::escaped(text) + '"'; }

std::size_t reference_size(std::string_view text, bool arguments_too) {
  if (text.starts_with("${")) return text.find('}') + 1;
  if (!arguments_too || !text.starts_with('$')) return 0;
  if (text.starts_with("$@")) return 2;
  const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
  return end > 1 ? end : 0;
}

std::string substitute(std::string_view text, bool arguments_too,
                       const std::function<std::string(std::string_view, bool)>& expand) {
  std::string result;
  Nesting nesting;
  while (!text.empty()) {
    const bool kept = text.starts_with('\\');
    const std::string_view reference =
        text.substr(kept ? 1 : 0, reference_size(text.substr(kept ? 1 : 0), arguments_too));
    if (reference.empty()) {
      nesting.pass(text.front());
      result += text.front();
      text.remove_prefix(1);
    } else {
      nesting.escaping = false;
      result += kept ? std::string(reference) : expand(reference, nesting.quote != 0);
      text.remove_prefix(reference.size() + (kept ? 1 : 0));
    }
  }
  return result;
}

}  // namespace jfr::app
