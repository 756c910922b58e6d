#include "filters/text/pair_scanner.hpp"

#include "filters/text/value_members.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// A value is read this far before it is judged. Only one that is taken is read to its end.
constexpr std::size_t look_ahead = 300;

std::size_t assignment_size(std::string_view text, std::size_t at) {
  for (const std::string_view sign : {"=>", ":=", "->"})
    if (has_at(text, at, sign)) return 2;
  if (has_at(text, at, "::") || has_at(text, at, "== ") || has_at(text, at, "://")) return 0;
  return is_one_of(char_at(text, at), "=:") ? 1 : 0;
}

Span without_full_stop(std::string_view text, Span word) {
  return {word.begin, skip_back(text, word.end, [](char c) { return is_one_of(c, ".:!?"); }, word.size())};
}

// SQL's `:password`, `u.password` and `crypt(`.
bool is_expression(std::string_view name, std::string_view value) {
  if (is_one_of(char_at(value, 0), ":@") && is_readable(value.substr(1))) return true;
  const std::size_t call = value.find('(');
  if (call != std::string_view::npos && call > 2 && any_is(value.substr(0, call), is_lower) &&
      is_readable(value.substr(0, call)) && (is_one_of(char_at(value, call + 1), "?)'") || call + 1 == value.size()))
    return true;
  return contains(value, ".") &&
         lowered(value.substr(value.rfind('.') + 1)) == lowered(name.substr(name.rfind('.') + 1));
}

bool is_password(const NameVerdict& name) {
  return name.subject == Subject::secret && name.confidence == Confidence::high && name.certainty >= Certainty::named;
}

}  // namespace

void PairScanner::scan_name_at(std::size_t position) {
  if (position < names_end_ || position < inner_end_) return;
  Span span{skip_back(text_, position, is_name_char), skip(text_, position, is_name_char)};
  names_end_ = span.end;
  if (span.empty()) return;
  if (char_at(text_, span.begin - 1) == '\\' && is_one_of(text_[span.begin], "nrt") && span.begin < position)
    ++span.begin;
  if (text_[span.end - 1] == '-' && char_at(text_, span.end) == '>') --span.end;
  const char next = char_at(text_, span.end);
  if (span.empty() || !is_one_of(next, "=: \t\"'\\>]}<,()`&-\r\n") || text_[span.end - 1] == '.') return;

  const Name name = read_name(span);
  if (name.verdict.certainty >= Certainty::named) take_members(name.verdict, values_beside(text_, span));
  if (name.verdict.certainty == Certainty::none || scan_element(name)) return;
  std::size_t after = span.end + (name.quoted ? quote_size(text_, span.end) : 0);
  if (char_at(text_, after) == ']') ++after;
  const std::size_t sign = skip(text_, after, is_blank);
  if (const std::size_t size = assignment_size(text_, sign)) {
    const bool colon = size == 1 && text_[sign] == ':';
    // After `password= `, the next word is another argument.
    const bool spaced = sign > after || colon || size > 1 || name.lead == Lead::line;
    scan_assignment(name, spaced ? skip(text_, sign + size, is_blank) : sign + size, colon, sign > after);
  } else if (scan_value_attribute(name, after)) {
    return;
  } else if (const Span inserted = inserted_value(text_, span); !inserted.empty()) {
    values_.take(name.verdict, inserted);
  } else if (name.lead == Lead::flag) {
    scan_flag(name, after);
  } else if (!is_identity(name.verdict.subject)) {
    scan_sentence(name, after);
  }
}

PairScanner::Name PairScanner::read_name(Span span) {
  NameVerdict verdict = names_.judge(span.of(text_));
  if (verdict.certainty <= Certainty::weak && !verdict.kept && !verdict.compound &&
      char_at(text_, span.begin - 1) == ' ') {
    const Span two_words{skip_back(text_, span.begin - 1, is_letter), span.end};  // `API key`
    NameVerdict joined = names_.judge(two_words.of(text_));
    joined.compound = false;
    if (joined.certainty != Certainty::qualified && joined.certainty != Certainty::described) verdict = joined;
    if (joined.certainty == Certainty::named) span = two_words;
  }
  const bool quoted = quote_size(text_, span.end) > 0 &&
                      (is_quote(char_at(text_, span.begin - 1)) || has_before(text_, span.begin, "&quot;"));
  return {span, verdict, lead_before(text_, span.begin), quoted};
}

// `<password>abc</password>`, `<wsse:Password Type="text">abc<`, `<entry key="password">abc</entry>`
bool PairScanner::scan_element(const Name& name) {
  std::size_t start = name.span.begin;
  if (char_at(text_, start - 1) == ':') start = skip_back(text_, start - 1, is_name_char);
  const bool tag = char_at(text_, start - 1) == '<';
  const bool last_attribute = name.quoted && char_at(text_, name.span.end + 1) == '>';
  if (!tag && !last_attribute) return false;
  const std::size_t close = text_.substr(0, name.span.end + look_ahead).find('>', name.span.end);
  if (close == std::string_view::npos) return false;
  if (text_[close - 1] == '/') return scan_value_attribute(name, name.span.end);
  std::size_t begin = skip(text_, close + 1, is_space);
  if (has_at(text_, begin, "<value>")) begin += 7;
  const bool literal = has_at(text_, begin, "<![CDATA[");
  if (literal) begin += 9;
  const std::size_t end = std::min(text_.find(literal ? "]]>" : "<", begin), text_.size());
  if (literal || has_at(text_, end, "</")) take(name.verdict, trimmed(text_, {begin, end}));
  if (literal) inner_end_ = std::max(inner_end_, end);
  return true;
}

// The name is itself a value, and `value` follows: `name="password" value="abc"`, in XML, JSON or YAML.
bool PairScanner::scan_value_attribute(const Name& name, std::size_t at) {
  if (has_at(text_, at, "</")) at = skip(text_, at + 2, is_name_char) + 1;
  at = skip(text_, at, [](char c) { return is_space(c) || is_one_of(c, ",<\"'\\"); });
  if (at > text_.size() || lowered(text_.substr(at, 5)) != "value") return false;
  at += 5;
  if (char_at(text_, at) == '>') {
    take(name.verdict, trimmed(text_, {at + 1, std::min(text_.find('<', at), text_.size())}));
    return true;
  }
  at = skip(text_, at + quote_size(text_, at), is_blank);
  if (assignment_size(text_, at) != 1) return false;
  take(name.verdict, skip(text_, at + 1, is_blank), Lead::other);
  return true;
}

void PairScanner::scan_assignment(const Name& name, std::size_t at, bool colon, bool spaced) {
  const NameVerdict& verdict = name.verdict;
  if (name.quoted) at = skip(text_, at, is_space);
  if (spaced && (has_at(text_, at, "N'") || has_at(text_, at, "E'"))) ++at;  // SQL's kinds of literal.
  const bool quoted = quote_size(text_, at) > 0;
  if (const Span block = colon ? block_value(text_, at) : Span{}; !block.empty()) return take(verdict, block);
  if (char_at(text_, at) == '[' && !has_at(text_, at, mask_text)) return scan_array(verdict, at);
  if (char_at(text_, at) == '{' && (name.quoted || is_quote(char_at(text_, at + 1))))
    return take_members(verdict, values_inside(text_, at));  // Its other members have names of their own.
  if (verdict.subject == Subject::secret_list && !quoted) {
    const std::size_t end = values_.take_list(verdict, at, text_.size());
    if (end > at) {
      if (at < outer_end_) inner_end_ = end;
      outer_end_ = std::max(outer_end_, end);
      return;
    }
  }

  // `Invalid token: expired` is a sentence, `auth:8080` an address and `token = t.id` a comparison.
  const bool sentence = name.lead == Lead::prose && !verdict.compound && (colon || (spaced && !quoted));
  const bool address = colon && !quoted && !name.quoted && !is_blank(text_[at - 1]) &&
                       !is_one_of(text_[at - 1], "\n\r") && (!verdict.compound || is_digit(char_at(text_, at)));
  if ((sentence || address) && verdict.certainty != Certainty::listed && values_.after_scheme(at) == at)
    return scan_doubtful(name, at, sentence || (!is_identity(verdict.subject) && !is_digit(char_at(text_, at))));
  if (quoted) return take(verdict, at, name.lead);
  scan_bare(name, at, colon || spaced);
}

void PairScanner::scan_bare(const Name& name, std::size_t at, bool loose) {
  const std::string_view near = text_.substr(0, at + look_ahead);
  const std::size_t begin = values_.after_scheme(at);
  const Span first = bare_value(near, begin, name.lead);
  if (first.empty()) return;
  const std::string_view word = first.of(text_);
  if (is_expression(name.span.of(text_), word) || (name.quoted && all_are(word, is_digit) && word.size() < 4)) return;
  if ((loose || begin > at) && words_.prose.contains(without_full_stop(text_, first).of(text_))) return;
  if (word.ends_with("LoginModule")) {  // A JAAS entry, which runs to its semicolon.
    const std::size_t end = skip(text_, at, [](char c) { return c != ';' && !is_line_end(c); });
    return take(name.verdict, {at, end + (char_at(text_, end) == ';' ? 1 : 0)});
  }
  if (begin > at && char_at(text_, skip(near, begin, is_letter)) == '=' && !word.ends_with('='))
    return take(name.verdict, {begin, line_end(text_, begin)});  // Digest's list of parameters.

  // A servlet's `;jsessionid=abc?item=5`.
  if (const std::size_t query = word.find('?'); query < word.size() && lowered(name.span.of(text_)) == "jsessionid")
    return take(name.verdict, {begin, begin + query});
  // The main class follows a JVM's own options.
  const bool is_argument = name.lead == Lead::flag && !has_at(text_, name.span.begin, "-D");
  if (is_argument && is_password(name.verdict) && values_.is_secret(name.verdict, word))
    values_.take(name.verdict, spaced_argument(text_, first));

  const std::size_t second = skip(text_, first.end, is_blank);
  const bool may_continue = begin == at && name.verdict.certainty >= Certainty::named && !is_opaque(word) &&
                            !is_identity(name.verdict.subject) && values_.is_secret(name.verdict, word) &&
                            word != mask_text && (name.lead != Lead::line || all_are(word, is_letter)) &&
                            !words_.prose.contains(Span{second, skip(near, second, is_letter)}.of(text_));
  const Span spaced = may_continue ? spaced_value(text_, first, name.lead) : first;
  if (spaced.end > first.end) return take(name.verdict, spaced);
  take(name.verdict, begin, name.lead);
}

// `--password abc`, and the same in a printed list: `[--password, abc]`.
void PairScanner::scan_flag(const Name& name, std::size_t at) {
  if (char_at(text_, at) == ',') ++at;
  const std::size_t begin = skip(text_, at, is_blank);
  if ((begin == at && !name.quoted) || is_one_of(char_at(text_, begin + quote_size(text_, begin)), "-|<>&")) return;
  if (has_at(text_, name.span.begin, "-D") || is_alnum(char_at(text_, name.span.begin - 1))) return;
  if (words_.prose.contains(Span{begin, word_end(text_.substr(0, begin + 20), begin)}.of(text_))) return;
  take(name.verdict, values_.after_scheme(begin), Lead::flag);
}

// `with password 'abc'`, `setPassword("abc")`, `the token is abc123XYZ`
void PairScanner::scan_sentence(const Name& name, std::size_t at) {
  const bool call = is_one_of(char_at(text_, at), "(,");
  std::size_t begin = skip(text_, at + (call ? 1 : 0), is_blank);
  if (begin == at || name.verdict.certainty < Certainty::named) return;
  if (call && quote_size(text_, begin) == 0) return;
  // A folder's name, such as `/Applications/1Password 7.app`.
  if (is_digit(text_[name.span.begin]) || is_one_of(char_at(text_, name.span.begin - 1), "/\\")) return;
  for (const std::string_view verb : {"is ", "was ", "to ", "is: "})
    if (has_at(text_, begin, verb)) begin += verb.size();
  scan_doubtful(name, begin, quote_size(text_, begin) > 0 && !name.quoted);
}

// Takes a value that may just as well be the next word of a sentence.
void PairScanner::scan_doubtful(const Name& name, std::size_t at, bool may_be_a_word) {
  const std::string_view near = text_.substr(0, at + look_ahead);
  const bool quoted = quote_size(text_, at) > 0;
  const Span value = quoted ? quoted_value(near, at) : without_full_stop(text_, bare_value(near, at, name.lead));
  if (value.empty()) return;
  const std::string_view word = value.of(text_);
  if (is_expression(name.span.of(text_), word)) return;
  const bool last_word =
      may_be_a_word && (quoted || (is_line_end(char_at(text_, value.end)) && !words_.is_common(word)));
  bool convincing = false;
  if (is_identity(name.verdict.subject))
    convincing = may_be_a_word && !words_.is_common(word);
  else if (name.verdict.confidence == Confidence::high && name.verdict.certainty >= Certainty::named)
    convincing = last_word || (is_password_like(word) && !words_.is_common(word));
  else
    convincing = is_opaque(word) && word.size() >= 10;
  if (!convincing) return;
  if (value.end + 2 < near.size() || near.size() == text_.size()) return take(name.verdict, value);
  take(name.verdict, at, name.lead);
}

// `"tokens": ["a", "b"]`, `Authorization=[Bearer abc]`
void PairScanner::scan_array(const NameVerdict& verdict, std::size_t at) {
  std::size_t element = skip(text_, at + 1, is_space);
  if (quote_size(text_, element) == 0) {
    if (char_at(text_, element) == '{') return;
    const std::size_t close = text_.substr(0, at + 16 * look_ahead).find_first_of("[]\n", at + 1);
    const bool list = close != std::string_view::npos && text_[close] == ']' && !is_alnum(char_at(text_, close + 1));
    if (list) return take(verdict, {element, close});
    const std::size_t credentials = values_.after_scheme(element);
    return take(verdict, has_at(text_, credentials, mask_text) ? credentials : at, Lead::other);
  }
  while (const std::size_t quote = quote_size(text_, element)) {
    const Span value = quoted_value(text_, element);
    take(verdict, value);
    element = skip(text_, value.end + quote, [](char c) { return is_space(c) || c == ','; });
    if (char_at(text_, value.end + quote) != ',') break;
  }
}

void PairScanner::take_members(const NameVerdict& verdict, const std::vector<std::size_t>& starts) {
  for (const std::size_t at : starts) {
    const Span value = any_value(text_, at, Lead::list);
    // `"tokens":{"value":1200}` counts them.
    const bool amount = quote_size(text_, at) == 0 && all_are(value.of(text_), is_digit);
    if (!amount) values_.take(verdict, value);
  }
}

Span PairScanner::any_value(std::string_view text, std::size_t at, Lead lead) const {
  if (at >= text.size()) return {};
  return quote_size(text, at) > 0 ? quoted_value(text, at) : bare_value(text, at, lead);
}

void PairScanner::take(const NameVerdict& verdict, std::size_t at, Lead lead) {
  const std::string_view near = text_.substr(0, at + look_ahead);
  const Span start = any_value(near, at, lead);
  if (start.end < near.size() || near.size() == text_.size()) return take(verdict, start);
  if (is_identity(verdict.subject)) return;
  const Span judged{std::min(values_.after_scheme(start.begin), start.end), start.end};
  if (verdict.subject == Subject::secret_list || values_.is_secret(verdict, judged.of(text_))) {
    const Span whole = any_value(text_, at, lead);
    take(verdict, whole);
    if (whole.size() > 16 * look_ahead && whole.end > outer_end_) inner_end_ = whole.end;
  }
}

void PairScanner::take(const NameVerdict& verdict, Span value) {
  if (!values_.take(verdict, value)) return;
  if (value.begin < outer_end_) inner_end_ = value.end;
  outer_end_ = std::max(outer_end_, value.end);
}

}  // namespace jfr::filters
