#include "filters/text/value_extent.hpp"

namespace jfr::filters {
namespace {

bool is_closer(char c) { return is_one_of(c, ")]}"); }
bool is_opener(char c) { return is_one_of(c, "([{"); }

bool starts_pair(std::string_view text, std::size_t at) {
  at += quote_size(text, at);
  if (!is_letter(char_at(text, at)) && char_at(text, at) != '-') return false;
  const std::size_t end = skip(text.substr(0, at + 64), at, is_name_char);
  const std::size_t quote = quote_size(text, end);
  return char_at(text, end + quote) == '=' || (quote > 0 && char_at(text, end + quote) == ':');
}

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
  if ((c == '&' && lead == Lead::query) || (c == ';' && lead == Lead::semicolon)) return true;
  if (is_one_of(c, ",;") && is_space(char_at(text, at + 1))) return true;
  if (lead == Lead::flag) return false;
  if (c == ',' && lead == Lead::list && is_letter(char_at(text, at + 1)) &&
      has_at(text, skip(text.substr(0, at + 64), at + 1, is_alnum), ": "))
    return true;  // `{Name: a,Token: b,Version: 1}`
  return (is_one_of(c, ",;&|") && starts_pair(text, at + 1)) || (has_at(text, at, "\\n") && starts_pair(text, at + 2));
}

}  // namespace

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
      if (quote != "'" || char_at(text, end + 1) != '\'') return {begin, end};
      ++end;  // SQL doubles a quote to escape it.
    } else if (text[end] == '\\' && !(quote == "'" && has_at(text, end, "\\'") && closes_here(text, end + 2))) {
      end += quote.size() > 1 ? std::max<std::size_t>(quote_size(text, end), 2) - 1 : 1;
    } else if (is_line_end(text[end]) && !has_at(text, begin, "-----")) {
      return {begin, end};
    }
  }
  return {begin, text.size()};
}

Span bare_value(std::string_view text, std::size_t at, Lead lead) {
  if (char_at(text, at) == '{' && lead == Lead::semicolon) {  // ODBC's quotes.
    const std::size_t close = text.substr(0, at + 256).find('}', at);
    if (close != std::string_view::npos && is_one_of(char_at(text, close + 1), ";\0")) return {at + 1, close};
  }
  std::size_t end = at;
  for (int depth = 0; end < text.size(); ++end) {
    if (is_alnum(text[end])) continue;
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
  if (!is_blank(char_at(text, first_word.end))) return first_word;
  if (lead != Lead::semicolon && lead != Lead::list && lead != Lead::line) return first_word;
  const std::size_t limit = first_word.end + 200;
  for (std::size_t end = first_word.end; end < limit; ++end) {
    const char c = char_at(text, end);
    const bool comment = lead == Lead::line && has_at(text, end, " #");
    const bool ends = lead == Lead::list        ? c == ',' || is_closer(c)
                      : lead == Lead::semicolon ? c == ';'
                                                : is_line_end(c) || comment;
    if (ends) return trimmed(text, {first_word.begin, end});
    if (is_line_end(c) || is_one_of(c, "=:\"[({") || has_at(text, end, " -")) break;
  }
  return first_word;
}

Span spaced_argument(std::string_view text, Span first_word) {
  const std::string_view near = text.substr(0, first_word.end + 120);
  const std::size_t end = std::min(near.find(" -", first_word.end), line_end(near, first_word.end));
  const std::string_view rest = Span{first_word.end, end}.of(text);
  const auto in_phrase = [](char c) { return is_alnum(c) || is_non_ascii(c) || is_one_of(c, " !?#$*'"); };
  if (!rest.starts_with(' ') || !any_is(rest, is_letter) || !all_are(rest, in_phrase) || end == first_word.end + 120)
    return {};
  // Subcommands are plain words, and stay after a password that is none.
  const bool subcommands = all_are(rest, [](char c) { return is_lower(c) || c == ' '; });
  const bool several = contains(trimmed(rest, {0, rest.size()}).of(rest), " ");
  if (all_are(first_word.of(text), is_letter) ? first_word.size() > 12 : subcommands || !several) return {};
  return trimmed(text, {first_word.begin, end});
}

Span block_value(std::string_view text, std::size_t at) {
  if (!is_one_of(char_at(text, at), "|>")) return {};
  std::size_t end = at + (is_one_of(char_at(text, at + 1), "+-") ? 2 : 1);
  if (!is_line_end(char_at(text, end))) return {};
  const std::size_t begin = skip(text, end, is_space);
  const std::size_t indent = begin - skip_back(text, begin, is_blank);
  for (std::size_t line = begin;
       indent > 0 && line < text.size() && line - skip_back(text, line, is_blank) >= indent;) {
    end = line_end(text, line);
    line = skip(text, end, is_space);
  }
  return {begin, end};
}

Span inserted_value(std::string_view text, Span column) {
  const auto in_list = [](char c) { return c != '(' && c != ')'; };
  const Span before{skip_back(text, column.begin, in_list), column.begin};
  const std::size_t close = skip(text.substr(0, column.end + 256), column.end, in_list);
  if (char_at(text, before.begin - 1) != '(' || char_at(text, close) != ')') return {};
  text = text.substr(0, close + 4096);
  const std::size_t keyword = skip(text, close + 1, is_space);
  if (lowered(text.substr(keyword, 6)) != "values") return {};
  auto commas = std::count(text.begin() + before.begin, text.begin() + before.end, ',');
  int depth = 0;
  for (std::size_t at = keyword; at < text.size(); ++at) {
    if (text[at] == '\'') {
      const Span value = quoted_value(text, at);
      if (commas == 0) return value;
      at = value.end;
    }
    const char c = char_at(text, at);
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if (c == ',' && depth == 1) --commas;
    if (commas < 0 || (c == ')' && depth == 0)) break;
  }
  return {};
}

Span shell_word(std::string_view text, std::size_t at, std::size_t& next) {
  const std::size_t quote = quote_size(text, at);
  const Span word = quote > 0 ? quoted_value(text, at) : bare_value(text, at, Lead::flag);
  next = std::min(word.end + quote, text.size());
  return word;
}

}  // namespace jfr::filters
