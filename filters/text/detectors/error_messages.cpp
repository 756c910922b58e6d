// An error repeats the input that its program choked on, in words that no list of forms can foresee.

#include "filters/text/detector.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/mixed_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

bool in_item(char c) { return in_list_item(c) && c != stand_in; }

bool is_number(std::string_view value) { return is_quantity(value) && !is_date(value) && !is_dialled(value); }

// Reads one line of an error.
class ErrorReader {
 public:
  ErrorReader(const Scan& scan, Span line, RuleIndex rule)
      : scan_(scan), text_(scan.text.substr(0, line.end)), words_(scan.words), line_(line), rule_(rule) {}

  void read() const {
    for (std::size_t at = line_.begin; (at = skip(text_, at, is_space)) < line_.end;) {
      const Span word{at, word_end(text_, at)};
      read_word(word);
      at = word.end;
    }
    for (const std::string_view pair : {"''", "\"\"", "``", "[]", "<>"}) read_quotes(pair[0], pair[1]);
    read_end();
  }

 private:
  enum class Role : std::uint8_t { data, name, unknown };

  void take(Span span) const {
    if (!span.empty())
      scan_.findings.push_back({.span = span, .rule = rule_, .spread = Spread::like_password, .yields = true});
  }

  // Wherever it stands, what mixes as passwords do goes. A URL's secrets have their own detectors.
  void read_word(Span word) const {
    if (word.size() < 6 || all_are(word.of(text_), is_lower) || !any_is(word.of(text_), is_letter)) return;
    const std::string_view content = word.of(text_).substr(0, word.of(text_).find("://"));
    for_each_run(content, in_item, [&](Span item) {
      item.end = skip_back(content, item.end, [](char c) { return c == '.'; }, item.size());
      // The host after a password that is gone.
      if (char_at(content, item.begin - 1) == stand_in && content[item.begin] == '@') ++item.begin;
      if (item.empty() || !is_mixed_as_a_password(item.of(content), words_)) return;
      const NameVerdict name = scan_.names.judge(introducer(word.begin + item.begin));
      const bool is_id = name.published && all_are(item.of(content), is_name_char);
      if (!name.kept && !is_id) take({word.begin + item.begin, word.begin + item.end});
    });
  }

  // The word before a value: `token` in `Unexpected token: 'x'`.
  Span introducer_at(std::size_t value) const {
    const std::size_t end = skip_back(text_, value, [](char c) { return is_one_of(c, " \t:=()['\""); }, 5);
    return {skip_back(text_, end, is_name_char, 64), end};
  }
  std::string_view introducer(std::size_t value) const { return introducer_at(value).of(text_); }

  Role role_of(std::size_t value) const {
    const Span span = introducer_at(value);
    const std::string_view word = span.of(text_);
    if (words_.has<WordList::data>(word)) {
      const std::string_view before = introducer(span.begin);
      const bool is_missing = is_among(word, {"found", "given", "provided", "specified"}) &&
                              (is_among(before, {"not", "no", "be"}) || names_something(before));
      return is_missing ? Role::name : Role::data;
    }
    return names_something(word) ? Role::name : Role::unknown;
  }

  bool names_something(std::string_view word) const {
    return words_.has<WordList::explaining, WordList::descriptive, WordList::code_words>(word) ||
           is_among(word, {"to", "named", "called"});
  }

  // What is never closed was cut short, and runs to the line's end.
  void read_quotes(char opener, char closer) const {
    for (std::size_t at = line_.begin; (at = text_.find(opener, at)) != npos; ++at) {
      if (is_word_char(char_at(text_, at - 1))) continue;
      std::size_t end = at;
      do end = skip(text_, end + 1, [&](char c) { return c != closer && c != opener; });
      while (char_at(text_, end) == closer && is_word_char(char_at(text_, end + 1)));  // `O'Lee`
      const Span quoted{at + 1, end};
      const Role role = is_number(quoted.of(text_)) ? Role::name : role_of(at);
      if (role == Role::data) take_data(quoted);
      if (role == Role::unknown && is_suspect(quoted.of(text_))) take(quoted);
      at = char_at(text_, end) == closer ? end : end - 1;
    }
  }

  // `Not a number: abc`
  void read_end() const {
    const std::size_t colon = line_.of(text_).rfind(": ");
    if (colon == npos) return;
    Span value = trimmed(text_, {line_.begin + colon + 1, line_.end});
    value.end = skip_back(text_, value.end, [](char c) { return c == '.'; }, value.size());
    const std::string_view content = value.of(text_);
    if (value.empty() || is_one_of(content[0], "'\"`[<")) return;
    const Role role = role_of(value.begin);
    if (role == Role::data && !is_sentence(content)) take_data(value);
    // Other errors end with a host or a queue.
    if (role == Role::unknown && is_suspect(content) && complains_of_input()) take(value);
  }

  // The cause's own message.
  bool is_sentence(std::string_view value) const {
    return any_is(value, is_blank) && !all_runs(value, is_name_char, [&](std::string_view word) {
             return !any_is(word, is_letter) || !(words_.knows(word) || is_code_identifier(word, words_));
           });
  }

  bool complains_of_input() const {
    return !all_runs(line_.of(text_), is_letter,
                     [&](std::string_view word) { return !words_.has<WordList::complaints>(word); });
  }

  // Where an error shows its input, it stays only if it is all the program's own words and names.
  void take_data(Span data) const {
    const std::string_view value = data.of(text_);
    if (is_date(value) || is_dialled(value)) return take(data);
    if (value.empty() || is_placeholder(value) || is_location(value)) return;
    if (all_runs(value, in_item, [&](std::string_view item) { return is_the_programs(item); })) return;
    // An object prints its class first.
    const std::size_t name_end = skip(value, 0, is_name_char);
    take({data.begin + (is_class_name(value.substr(0, name_end)) ? skip(value, name_end, is_blank) : 0), data.end});
  }

  bool is_the_programs(std::string_view item) const {
    const std::string_view core = core_of(item, {0, item.size()}).of(item);
    return core.size() <= 3 || words_.knows(core) || is_sql_word(core) || is_number(core) || is_hex_id(core) ||
           is_code_identifier(core, words_) || is_location(item) || is_path(item, words_) || is_file_name(core, words_);
  }

  // `'hunter22'`, where the error does not say what it quotes.
  bool is_suspect(std::string_view value) const {
    return value.size() >= 7 && all_are(value, is_word_char) && any_is(value, is_digit) && any_is(value, is_lower) &&
           !is_hex_id(value) && !is_quantity(value) && !is_code_identifier(value, words_);
  }

  const Scan& scan_;
  std::string_view text_;
  const Lexicon& words_;
  Span line_;
  RuleIndex rule_;
};

}  // namespace

Detector in_errors(const std::function<void(const Scan&, Span line)>& read) {
  const std::vector<std::string> leads{"exception: ", "error: ", "error ", "error]"};
  std::vector<LiteralSet::Literal> literals;
  literals.reserve(leads.size());
  for (const std::string& lead : leads) literals.push_back({lead});
  return {{.words = leads},
          [read, leads = LiteralSet(literals, LiteralSet::Case::ignored)](const Scan& scan) {
            if (scan.context.name.kept) return;
            if (scan.context.reading == Reading::error) {
              return for_each_run(scan.text, std::not_fn(is_line_end), [&](Span line) {
                const std::size_t begin = skip(scan.text, line.begin, is_blank);
                const bool is_frame = begin > line.begin && has_at(scan.text, begin, "at ");
                if (!is_frame) read(scan, line);
              });
            }
            // Any other text may tell of an error, as a log does.
            follow_leads(leads, scan.text, [&](const LiteralSet::Match& match) {
              const Span rest{match.end, line_end(scan.text, match.end)};
              read(scan, rest);
              return rest.end;
            });
          },
          true};
}

Detector error_words(RuleIndex rule) {
  return in_errors([rule](const Scan& scan, Span line) { ErrorReader(scan, line, rule).read(); });
}

}  // namespace jfr::filters
