#include "filters/text/detectors/value_extent.hpp"

#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// Punctuation is part of a password unless what follows shows that it closes something.
bool closes_here(std::string_view text, std::size_t next) {
  const char c = char_at(text, next);
  return is_space(c) || is_closer(c) || is_quote(c) || is_one_of(c, ",;>") ||
         (is_one_of(c, ".:/") && !is_alnum(char_at(text, next + 1)));
}

bool ends_value(std::string_view text, std::size_t at, Lead lead) {
  const char c = text[at];
  if (is_space(c) || has_at(text, at, "</")) return true;
  if (const std::size_t quote = quote_size(text, at)) return closes_here(text, at + quote);
  if (c == '&' && lead == Lead::query && (has_at(text, at, "&amp;") || closes_here(text, at + 1))) return true;
  if (c == ';' && lead == Lead::semicolon && closes_here(text, at + 1)) return true;
  // ADO.NET's keys have spaces: `;Initial Catalog=x`.
  const std::size_t first_end = c == ';' ? skip(text.substr(0, at + 32), at + 1, is_letter) : at;
  if (c == ';' && lead == Lead::semicolon)
    return starts_pair(text, at + 1) || (char_at(text, first_end) == ' ' && starts_pair(text, first_end + 1));
  if (is_one_of(c, ",;") && is_space(char_at(text, at + 1))) return true;
  if (lead == Lead::flag) return false;
  if (c == ',' && lead == Lead::list && is_letter(char_at(text, at + 1)) &&
      has_at(text, skip(text.substr(0, at + 64), at + 1, is_alnum), ": "))
    return true;  // `{Name: a,Token: b,Version: 1}`
  return (is_one_of(c, ",;&|") && starts_pair(text, at + 1)) || (has_at(text, at, "\\n") && starts_pair(text, at + 2));
}

// A URL with a space in it is quoted by the error that refuses it. But prose may follow any URL, so the value must run
// to the next parameter, or be plain words up to the end.
Span spaced_parameter(std::string_view text, Span first_word) {
  const std::size_t end = skip(text, first_word.end, [](char c) { return is_word_char(c) || is_one_of(c, " !-_"); });
  const std::string_view rest = Span{first_word.end, end}.of(text);
  const bool goes_on = char_at(text, end) == '&' && starts_pair(text, end + 1);
  const bool is_phrase = all_are(first_word.of(text), is_letter) && std::ranges::count(rest, ' ') <= 5 &&
                         (is_line_end(char_at(text, end)) || is_quote(text[end]) || is_closer(text[end]));
  return (goes_on || is_phrase) && !contains(rest, " -") ? trimmed(text, {first_word.begin, end}) : first_word;
}

}  // namespace

bool starts_pair(std::string_view text, std::size_t at) {
  at += quote_size(text, at);
  if (!is_letter(char_at(text, at)) && !is_one_of(char_at(text, at), "-_")) return false;
  const std::size_t end =
      skip(text.substr(0, at + 128), at, [](char c) { return is_name_char(c) || is_one_of(c, "[]#"); });
  const std::size_t quote = quote_size(text, end);
  return char_at(text, end + quote) == '=' || (quote > 0 && char_at(text, end + quote) == ':');
}

Lead lead_before(std::string_view text, std::size_t name) {
  if (text[name] == '-') return Lead::flag;
  const char adjacent = char_at(text, name - 1);
  if (is_one_of(adjacent, "?&") || has_before(text, name, "&amp;")) return Lead::query;
  const char previous = char_at(text, skip_back(text, name, is_blank) - 1);
  if (is_line_end(previous)) return Lead::line;
  if (previous == ';') return Lead::semicolon;
  if (previous == ',' || is_opener(previous)) return Lead::list;
  return is_blank(adjacent) && is_alnum(previous) ? Lead::prose : Lead::other;
}

std::size_t quote_size(std::string_view text, std::size_t at) {
  if (char_at(text, at) == '&') return has_at(text, at, "&quot;") ? 6 : 0;
  const std::size_t quote = skip(text.substr(0, at + 7), at, [](char c) { return c == '\\'; });
  return is_quote(char_at(text, quote)) ? quote + 1 - at : 0;
}

Span quoted_value(std::string_view text, std::size_t at) {
  const std::string_view quote = text.substr(at, quote_size(text, at));
  const std::size_t begin = at + quote.size();
  for (std::size_t end = begin; end < text.size(); ++end) {
    if (has_at(text, end, quote)) {
      // A password is often pasted between quotes as it is, and SQL and CSV double a quote to escape it.
      const char next = char_at(text, end + quote.size());
      if (quote.size() == 1 && next == quote[0] && (next == '\'' || end > begin))
        ++end;
      else if (!is_word_char(next) || starts_pair(text, end + quote.size()))
        return {begin, end};
    } else if (text[end] == '\n' && points_at_snippet(text.substr(end + 1))) {
      return {begin, skip_back(text, end, is_line_end, end - begin)};
    } else if (text[end] == '\\' && !(quote == "'" && has_at(text, end, "\\'") && closes_here(text, end + 2))) {
      end += quote.size() > 1 ? std::max<std::size_t>(quote_size(text, end), 2) - 1 : 1;
    }
  }
  return {begin, text.size()};
}

Span bare_value(std::string_view text, std::size_t at, Lead lead) {
  if (char_at(text, at) == '{' && lead == Lead::semicolon) {  // ODBC's quotes.
    const std::size_t close = std::min(text.find("};", at), text.size() - (text.ends_with('}') ? 1 : 0));
    return {at + 1, close};
  }
  std::size_t end = at;
  for (int depth = 0; end < text.size(); ++end) {
    if (is_alnum(text[end])) continue;
    // Punctuation that a value starts with closes nothing.
    if (end == at && !is_space(text[end]) && is_word_char(char_at(text, at + 1)) && !starts_pair(text, at + 1) &&
        !is_opener(text[at]))
      continue;
    if (ends_value(text, end, lead)) break;
    if (is_opener(text[end])) ++depth;
    if (!is_closer(text[end])) continue;
    const bool in_brackets = lead == Lead::list && is_one_of(char_at(text, end + 1), "/(");
    if (depth == 0 && (in_brackets || closes_here(text, end + 1))) break;
    depth = std::max(depth - 1, 0);
  }
  return {at, end};
}

Span spaced_value(std::string_view text, Span first_word, Lead lead) {
  if (lead == Lead::query) return spaced_parameter(text, first_word);
  if (lead != Lead::semicolon && lead != Lead::list && lead != Lead::line) return first_word;
  Span value = first_word;
  while (is_blank(char_at(text, value.end))) {
    const std::size_t next = skip(text, value.end, is_blank);
    const char c = char_at(text, next);
    if (is_line_end(c) || is_one_of(c, "#[({\"<|&") || c == stand_in || starts_pair(text, next)) break;
    if (c == '-' && !is_digit(char_at(text, next + 1))) break;
    const Span word = bare_value(text, next, lead);
    if (word.empty() || text[word.end - 1] == ':') break;
    value.end = word.end;
  }
  return value;
}

Span spaced_argument(std::string_view text, Span first_word) {
  const std::size_t end = skip(text, first_word.end, [](char c) { return is_word_char(c) || is_one_of(c, " !?#$*'"); });
  const std::string_view rest = Span{first_word.end, end}.of(text);
  const bool whole_words = is_line_end(char_at(text, end)) || has_at(text, end - 1, " -");
  if (!rest.starts_with(' ') || !any_is(rest, is_letter) || !whole_words) return {};
  // Subcommands are plain words, and stay after a password that is none.
  const bool subcommands = all_are(rest, [](char c) { return is_lower(c) || c == ' '; });
  const bool several = contains(trimmed(rest, {0, rest.size()}).of(rest), " ");
  if (all_are(first_word.of(text), is_letter) ? first_word.size() > 12 : subcommands || !several) return {};
  return trimmed(text, {first_word.begin, end});
}

Span unknown_words(std::string_view text, Span first_word, const Lexicon& words) {
  Span phrase = first_word;
  int unknown = 0;
  int known = 0;
  while (char_at(text, phrase.end) == ' ' && unknown + known < 24) {
    const Span word{phrase.end + 1,
                    skip(text, phrase.end + 1, [](char c) { return is_word_char(c) || is_one_of(c, "!-"); })};
    if (word.empty() || text[word.begin] == '-' || !is_space(char_at(text, word.end))) break;
    if (any_is(word.of(text), is_letter)) ++(words.knows(word.of(text)) ? known : unknown);
    phrase.end = word.end;
  }
  // A plain word is too weak to be all of a password.
  const bool is_weak = all_are(first_word.of(text), is_letter) && !words.knows(first_word.of(text));
  return unknown > (is_weak ? 0 : 1) && unknown > known ? phrase : Span{};
}

Span block_value(std::string_view text, std::size_t at) {
  if (!is_one_of(char_at(text, at), "|>")) return {};
  std::size_t end = at + (is_one_of(char_at(text, at + 1), "+-") ? 2 : 1);
  if (!is_one_of(char_at(text, end), "\r\n")) return {};
  const std::size_t begin = skip(text, end, is_space);
  const std::size_t indent = begin - skip_back(text, begin, is_blank);
  for (std::size_t line = begin;
       indent > 0 && line < text.size() && line - skip_back(text, line, is_blank) >= indent;) {
    end = line_end(text, line);
    line = skip(text, end, is_space);
  }
  return {begin, end};
}

Span shell_word(std::string_view text, std::size_t at, std::size_t& next) {
  const std::size_t quote = quote_size(text, at);
  const Span word = quote > 0 ? quoted_value(text, at) : bare_value(text, at, Lead::flag);
  next = std::min(word.end + quote, text.size());
  return word;
}

}  // namespace jfr::filters
