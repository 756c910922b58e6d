// The data that a statement holds or an error quotes.

#include "filters/text/detector.hpp"
#include "filters/text/detectors/value_judge.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// A quote after anything else is an apostrophe, or closes the quotes around the statement.
const std::string before_literal = " \t\r\n(,=<>|[{+*NEXBnexb&_";

BytePattern opening_quote() { return {{before_literal, "'\"$"}}; }

bool in_sql_name(char c) { return is_word_char(c) || is_one_of(c, "_.\"`$") || c == stand_in; }

bool has_literal_start(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at)
    if (is_one_of(text[at], "'\"$") && contains(before_literal, text[at - 1])) return true;
  return false;
}

// An INSERT may give a secret column a number.
bool has_rows(std::string_view text) { return contains(text, "into ") || contains(text, "INTO "); }

class SqlReader {
 public:
  SqlReader(const Scan& scan, RuleIndex rule) : scan_(scan), text_(scan.text), rule_(rule) {}

  void read() {
    std::string_view previous;
    for (std::size_t at = 0; (at = skip(text_, at, [](char c) { return !is_letter(c); })) < text_.size();) {
      const Span word{at, skip(text_, at, is_name_char)};
      const bool stands_alone = !is_slash(char_at(text_, at - 1)) && !is_word_char(char_at(text_, at - 1));
      at = stands_alone && opens_statement(word, previous) ? read_statement(word) : word.end;
      previous =
          is_blank(char_at(text_, word.end)) && word.end + 1 == skip(text_, word.end, is_blank) ? word.of(text_) : "";
    }
  }

 private:
  Span next_name(std::size_t at) const {
    const std::string_view near = text_.substr(0, at + 512);
    const std::size_t begin = skip(near, at, is_space);
    return {begin, skip(near, begin, in_sql_name)};
  }

  bool is_followed_by(std::size_t at, int within, std::initializer_list<std::string_view> keywords) const {
    for (Span name = next_name(at); within-- > 0 && !name.empty(); name = next_name(name.end))
      if (is_among(name.of(text_), keywords)) return true;
    return false;
  }

  bool opens_statement(Span word, std::string_view previous) const {
    const std::string_view verb = word.of(text_);
    if (verb.size() < 3 || verb.size() > 9) return false;
    if (is_among(verb, {"values"})) return char_at(text_, next_name(word.end).begin) == '(';
    if (is_among(verb, {"statement"})) return previous == "SQL";
    if (!is_space(char_at(text_, word.end))) return false;
    if (is_among(verb, {"insert", "replace", "merge", "upsert"}))
      return is_followed_by(word.end, 3, {"into", "overwrite"});
    if (is_among(verb, {"update"})) return is_followed_by(word.end, 4, {"set"});
    const Span first = next_name(word.end);
    const char after_first = char_at(text_, next_name(first.end).begin);
    if (is_among(verb, {"where", "set", "pragma"}))
      return !first.empty() &&
             (is_one_of(after_first, "=<>!") || is_followed_by(first.end, 2, {"like", "ilike", "between"}) ||
              has_word_at(text_, first.end, " in ("));
    // `Could not create table 'users'` is a sentence.
    if (is_among(previous, {"to", "not", "cannot", "t", "please", "must", "will", "the", "a"})) return false;
    if (is_among(verb, {"select"}))
      return !is_among(first.of(text_), {"the", "an", "one", "failed", "error", "call", "operation"});
    if (is_among(verb, {"delete", "copy", "runscript", "script", "backup"}))
      return is_followed_by(word.end, 2, {"from", "to"});
    if (is_among(verb, {"call", "exec", "execute"})) return !first.empty() && is_one_of(after_first, "('@");
    if (is_among(verb, {"grant", "comment", "load", "attach"}))
      return is_followed_by(word.end, 3, {"on", "infile", "inpath", "database"});
    return is_among(verb, {"create", "alter"}) &&
           is_followed_by(word.end, 4,
                          {"table",     "user",       "role",  "login",  "view",     "index",  "function",
                           "procedure", "trigger",    "alias", "schema", "database", "server", "subscription",
                           "secret",    "credential", "stage", "system", "session",  "type",   "source"});
  }

  // An empty line, and then one that does not read as more of a statement.
  bool ends_at(std::size_t line_break) const {
    if (depth_ > 0 || !has_at(text_, line_break + (char_at(text_, line_break + 1) == '\r' ? 2 : 1), "\n")) return false;
    if (is_one_of(char_at(text_, skip_back(text_, line_break, is_space) - 1), ",=|+")) return false;
    const std::size_t begin = skip(text_.substr(0, line_break + 8), line_break, is_line_end);
    const std::string_view next = Span{begin, line_end(text_, begin)}.of(text_);
    return is_letter(char_at(next, 0)) && !is_sql_word(next.substr(0, skip(next, 0, is_name_char))) &&
           !any_is(next, [](char c) { return is_quote(c) || is_one_of(c, "=(,$"); });
  }

  // Returns where it ends: at the bracket that an error put around it, with its paragraph, or with the text.
  std::size_t read_statement(Span verb) {
    columns_.clear();
    int brackets = 0;
    for (std::size_t at = verb.end; at < text_.size(); ++at) {
      const char c = text_[at];
      brackets += c == '[' ? 1 : c == ']' ? -1 : 0;
      if (brackets < 0 || (c == '\n' && ends_at(at))) return at;
      if (c == '(' && depth_++ == 0) open_list(at);
      if (c == ')' && depth_ > 0) --depth_;
      if (c == ',' && depth_ == 1) ++column_;
      if (const Span literal = literal_at(at); literal.end > at) {
        take(literal);
        at = literal.end + (c == '$' ? 1 : 0);
      } else if (is_digit(c) && !in_sql_name(text_[at - 1]) && in_rows_ && depth_ == 1) {
        const Span number{at, skip(text_, at, is_digit)};
        if (const NameVerdict* column = secret_column(); column != nullptr && !is_identity(column->subject))
          ValueJudge(scan_).take(*column, number);
        at = number.end - 1;
      }
    }
    return text_.size();
  }

  // The list before VALUES names the columns of those after it.
  void open_list(std::size_t at) {
    column_ = 0;
    const std::size_t end = skip_back(text_, at, is_space);
    in_rows_ = is_among(Span{skip_back(text_, end, is_letter), end}.of(text_), {"values", "value"}) ||
               (in_rows_ && char_at(text_, end - 1) == ',');
    if (in_rows_) return;
    columns_.clear();
    for (Span name = next_name(at + 1); !name.empty(); name = next_name(next_name(name.end).begin + 1)) {
      columns_.push_back(scan_.names.judge(name.of(text_)));
      if (char_at(text_, next_name(name.end).begin) != ',') break;
    }
  }

  const NameVerdict* secret_column() const {
    const bool named =
        in_rows_ && depth_ > 0 && column_ < columns_.size() && columns_[column_].certainty >= Certainty::qualified;
    return named ? &columns_[column_] : nullptr;
  }

  Span literal_at(std::size_t at) const {
    if (!is_one_of(text_[at], "'\"$") || !contains(before_literal, text_[at - 1])) return {};
    if (text_[at] == '$')
      return has_at(text_, at, "$$") ? Span{at + 2, std::min(text_.find("$$", at + 2), text_.size())} : Span{};
    // `N'abc'` and `like'abc'` are literals, but `isn't` is none.
    if (is_letter(text_[at - 1]) && is_letter(char_at(text_, at - 2)) &&
        !is_among(text_.substr(at - std::min<std::size_t>(at, 4), 4), {"like"}))
      return {};
    if (text_[at] == '\'') return quoted_value(text_, at);
    // MySQL and SQLite also take double quotes, which elsewhere hold names.
    const std::size_t end = skip_back(text_, at, is_space);
    const bool is_operand = is_one_of(char_at(text_, end - 1), "=<>") ||
                            is_among(Span{skip_back(text_, end, is_letter), end}.of(text_), {"like"});
    if (!is_operand && (!in_rows_ || depth_ <= 0)) return {};
    const Span value = quoted_value(text_, at);
    return char_at(text_, value.end + 1) == '.' && is_one_of(char_at(text_, value.end + 2), "\"")
               ? Span{value.end, value.end}
               : value;
  }

  void take(Span literal) const {
    if (const NameVerdict* column = secret_column()) ValueJudge(scan_).take(*column, literal);
    if (any_is(literal.of(text_), is_word_char)) scan_.add(literal, rule_, Subject::secret, Spread::like_password);
  }

  const Scan& scan_;
  std::string_view text_;
  RuleIndex rule_;
  std::vector<NameVerdict> columns_;
  std::size_t column_ = 0;
  int depth_ = 0;
  bool in_rows_ = false;
};

// A short lead, such as `Text '`, means nothing without its trailer. After a longer one, the message may be cut short.
bool needs_trailer(const QuoteRule& form) {
  return form.lead.size() + form.middle.size() < 12 && form.trailer.size() > 1;
}

// Returns how far it read.
std::size_t read_quote(const Scan& scan, std::size_t at, const QuoteRule& form, Subject subject) {
  constexpr std::size_t longest_gap = 1024;
  const std::string_view text = scan.text;
  if (!form.middle.empty()) {
    const std::size_t middle = text.substr(0, at + longest_gap).find(form.middle, at);
    if (middle == npos) return at;
    at = middle + form.middle.size();
  }
  std::size_t end = form.trailer.empty() ? line_end(text, at) : text.find(form.trailer, at);
  if (end == npos && needs_trailer(form)) return text.size();
  // Data may hold a lone quote or bracket, so the last one of the line closes it.
  if (end != npos && form.trailer.size() == 1 && !is_identity(subject))
    end = text.substr(0, line_end(text, end)).rfind(form.trailer);
  const Span data{at, std::min(end, text.size())};
  const bool stays = !any_is(data.of(text), is_word_char) ||
                     (text[data.begin] == '$' && is_placeholder(data.of(text))) ||
                     scan.words.has<WordList::settings>(data.of(text)) ||
                     (form.spares_names && is_identifier(data.of(text)) && !contains(data.of(text), '-'));
  const bool is_data = !is_identity(subject);
  if (!stays) scan.add(data, form.rule, subject, is_data ? Spread::like_password : Spread::unless_ordinary);
  return data.end;
}

}  // namespace

Detector sql_literals(RuleIndex rule) {
  return {{.words = {"into "}, .patterns = {opening_quote()}}, [rule](const Scan& scan) {
            if (has_literal_start(scan.text) || has_rows(scan.text)) SqlReader(scan, rule).read();
          }};
}

Detector quoting_messages(const RuleSet& rules) {
  std::vector<LiteralSet::Literal> leads;
  Needs needs{.patterns = {opening_quote()}};
  for (std::uint32_t index = 0; index < rules.quotes.size(); ++index) {
    const QuoteRule& form = rules.quotes[index];
    leads.push_back({form.lead, index});
    // Most forms open their data with a quote, which the sieve looks for anyway. Each further word would slow it.
    const std::string& opening = form.middle.empty() ? form.lead : form.middle;
    if (opening.size() >= 2 && is_quote(opening.back()) && contains(before_literal, opening[opening.size() - 2]) &&
        !is_letter(opening[opening.size() - 2]))
      continue;
    needs.words.push_back(std::max({form.lead, form.middle, needs_trailer(form) ? form.trailer : ""},
                                   [](const std::string& a, const std::string& b) { return a.size() < b.size(); }));
  }
  return {needs, [&rules, leads = LiteralSet(leads, LiteralSet::Case::ignored)](const Scan& scan) {
            follow_leads(leads, scan.text, [&](const LiteralSet::Match& match) {
              const QuoteRule& form = rules.quotes[match.tag];
              return read_quote(scan, match.end, form, rules.rules[form.rule].subject);
            });
          }};
}

}  // namespace jfr::filters
