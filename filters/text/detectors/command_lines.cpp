#include "filters/text/detector.hpp"
#include "filters/text/detectors/value_extent.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/mixed_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// Also steps over the commas of a printed list, over a line's continuation, and on to a line with one quoted argument,
// which Ant's log may head with `[task]`.
std::size_t next_argument(std::string_view text, std::size_t at) {
  at = skip(text, at + (char_at(text, at) == ',' ? 1 : 0), is_blank);
  if (has_at(text, at, "\\\n")) return skip(text, at + 2, is_blank);
  if (!is_one_of(char_at(text, at), "\r\n")) return at;
  const std::string_view near = text.substr(0, at + 64);
  std::size_t next = skip(near, at, is_space);
  if (char_at(near, next) == '[') next = skip(near, skip(near, next + 1, is_name_char) + 1, is_blank);
  return char_at(near, next) == '\'' ? next : at;
}

// The value that `word` gives to one of the rule's options, if it is one.
Span option_value(std::string_view text, Span word, const CommandRule& rule, std::size_t& next) {
  const std::string_view argument = word.of(text);
  const auto attached = [&](const std::string& option) -> Span {
    const bool is_long = option.size() > 2;
    if (argument.size() <= option.size() || !argument.starts_with(option)) return {};
    if (is_long && argument[option.size()] != '=') return {};
    const std::size_t begin = word.begin + option.size() + (is_long ? 1 : 0);
    return quote_size(text, begin) > 0 ? shell_word(text, begin, next) : Span{begin, word.end};
  };
  for (const std::string& option : rule.attached_options)
    if (const Span value = attached(option); !value.empty()) return value;
  for (const std::string& option : rule.options) {
    if (const Span value = attached(option); !value.empty()) return value;
    const std::size_t following = next_argument(text, next);
    if (argument == option && char_at(text, following) != '-') return shell_word(text, following, next);
  }
  return {};
}

// If `program` is a program's name in a command line, finds the secrets among its arguments, as in `mysql -pabc`.
// Returns how far it read.
std::size_t read_command(const Scan& scan, Span program, const CommandRule& rule, Subject subject) {
  const std::string_view text = scan.text;
  std::size_t at = program.end + (has_at(text, program.end, ".exe") ? 4 : 0);
  at += quote_size(text, at);
  // The JVM gives a main class, such as `org.apache.hive.beeline.BeeLine`.
  const char before = char_at(text, program.begin - 1);
  if ((is_name_char(before) && before != '.') || !is_one_of(char_at(text, at), " \t,")) return program.begin;
  bool armed = rule.subcommand.empty();
  while (true) {
    const std::size_t begin = next_argument(text, at);
    if (is_line_end(char_at(text, begin)) || is_one_of(text[begin], "|;&")) return begin;
    const Span word = shell_word(text, begin, at);
    at = std::max(at, begin + 1);
    if (!armed) {
      armed = word.of(text) == rule.subcommand;
      continue;
    }
    Span value = option_value(text, word, rule, at);
    if (value.empty()) continue;
    const std::size_t separator = value.of(text).find(rule.after);
    if (separator == npos) continue;
    value.begin += separator + rule.after.size();
    // The JVM drops the quotes around a passphrase. Further arguments have no such signs.
    const Span phrase = spaced_argument(text, value);
    if (!phrase.empty() && !is_identity(subject) &&
        any_is(Span{value.end, phrase.end}.of(text), [](char c) { return is_one_of(c, "!?#$"); }))
      value = phrase;
    if (!is_placeholder(value.of(text))) scan.add(value, rule.rule, subject);
    // A wrapper such as `sshpass` is followed by another command, whose options mean other things.
    if (rule.after.empty()) return at;
  }
}

bool is_password_option(std::string_view option) { return is_among(option, {"-p", "-w"}); }

// Takes each word of a command line that is not plainly harmless.
class WordReader {
 public:
  WordReader(const Scan& scan, RuleIndex rule) : scan_(scan), text_(scan.text), rule_(rule) {}

  void read() {
    std::string_view option;
    for_each_run(
        text_, [](char c) { return !is_space(c); },
        [&](Span word) {
          const bool is_first = word.begin == 0;
          word.begin = skip(text_.substr(0, word.end), word.begin, is_quote);
          word.end = skip_back(text_, word.end, [](char c) { return is_quote(c) || c == ','; }, word.size());
          const std::string_view content = word.of(text_);
          if (content.starts_with('-') && !is_quantity(content)) {
            option = read_option(word);
            return;
          }
          // A main class, with its module.
          const bool is_main =
              is_first &&
              all_runs(content, [](char c) { return !is_one_of(c, "/$"); }, is_identifier) && !contains(content, '-');
          const bool is_program =
              is_first && !scan_.context.name.command_line && content.size() <= 32 && !is_hex_id(content) &&
              all_are(content, [](char c) { return (is_name_char(c) && !is_upper(c)) || is_one_of(c, "/:"); });
          if (is_password_option(option) && !is_quantity(content)) {
            // `mkdir -p alpha beta` has none.
            const Span phrase = unknown_words(text_, word, scan_.words);
            if (std::ranges::count(phrase.of(text_), ' ') > 1) scan_.add(phrase, rule_);
          }
          if (!is_main && !is_program) read_value(word, option);
          option = {};
        });
  }

 private:
  // Returns its name if the next word may be its value.
  std::string_view read_option(Span word) {
    const std::string_view content = word.of(text_);
    if (content.starts_with("-Xlog:") || content.starts_with("-verbose:") || content.starts_with("-XX:CompileCommand"))
      return {};
    const bool of_jvm = content.starts_with("-XX:") || content.starts_with("-D");
    const std::size_t begin = content.starts_with("-XX:") ? skip(content, 4, [](char c) { return is_one_of(c, "+-"); })
                                                          : skip(content, 0, [](char c) { return c == '-'; });
    const std::size_t end = skip(content, begin, [](char c) { return is_name_char(c) || c == stand_in; });
    const std::string_view name = Span{begin, end}.of(content);
    const bool has_value = is_one_of(char_at(content, end), "=:");
    const bool is_name = (of_jvm && (has_value || content[1] == 'X' || is_identifier(name))) ||
                         is_option_name(name, begin == 1 && !has_value);
    if (is_name && end == content.size()) return content;
    if (is_name && has_value)
      read_value({word.begin + end + 1, word.end}, content.substr(0, end));
    else  // `-pabc`, `-I/usr/include`
      read_value({word.begin + std::min(begin == 1 ? 2 : begin, word.size()), word.end}, {});
    return {};
  }

  bool is_option_name(std::string_view name, bool may_hold_a_value) const {
    if (name.starts_with('X') && is_quantity(name.substr(skip(name, 1, is_lower)))) return true;  // `-Xmx4G`
    if (!may_hold_a_value) return is_identifier(name) || (name.size() < 16 && all_are(name, is_lower));
    if (name.size() >= 12 && !any_is(name.substr(0, 3), is_upper) && is_letter(name.back()) &&
        is_code_identifier(name, scan_.words))
      return true;
    return is_harmless(name, scan_.words) || (all_are(name, is_letter) && (name.size() <= 5 || is_identifier(name)));
  }

  // A value, or a list in which some items have names: `transport=dt_socket,server=y`.
  void read_value(Span value, std::string_view name) {
    const std::string_view text = text_.substr(0, value.end);
    for (std::size_t at = value.begin; at < value.end;) {
      const std::size_t sign = skip(text, at, [](char c) { return !is_one_of(c, "=,;&?"); });
      const std::string_view key = Span{at, sign}.of(text);
      const bool is_named = char_at(text, sign) == '=' && char_at(text, sign + 1) != '=' && !key.empty() &&
                            (all_runs(
                                 key, [](char c) { return c != '#'; }, is_identifier) ||
                             is_harmless(key, scan_.words)) &&
                            (sign + 1 < value.end || is_harmless(key, scan_.words));
      if (is_named) {
        name = key;
        at = sign + 1;
        continue;
      }
      std::size_t end = sign;
      while (end < value.end && !(is_one_of(text[end], ",;&?") && starts_pair(text, end + 1))) ++end;
      if (!stays(Span{at, end}.of(text), name)) scan_.add({at, end}, rule_);
      at = end + 1;
    }
  }

  bool stays(std::string_view value, std::string_view name) const {
    const NameVerdict verdict = name.empty() ? NameVerdict{} : scan_.names.judge(name);
    if (verdict.kept) return true;
    const bool has_paths = any_is(value, is_slash);
    const auto in_explained = [&](char c) {
      return is_name_char(c) || is_slash(c) || is_non_ascii(c) || is_one_of(c, "*+$,") || c == stand_in ||
             (has_paths && is_one_of(c, ":;~@%()"));
    };
    if ((verdict.explains || verdict.published) && all_are(value, in_explained)) return true;
    // More programs than any list has take their password like this, and `hunter2` is a lower-case name.
    // So is the end of `ann:hunter2`.
    const std::size_t colon = value.find(':');
    const std::string_view last = value.substr(colon + 1);
    const bool is_its_place =
        colon == npos ? is_password_option(name) : colon > 1 && all_are(value.substr(0, colon), is_name_char);
    const bool may_be_password = is_its_place && last.size() >= 6 && all_are(last, is_alnum) &&
                                 any_is(last, is_digit) && any_is(last, is_letter) && !is_quantity(last);
    const bool follows_letter = name.size() == 2 && name[0] == '-';
    if (may_be_password || has_number_for_a_word(value, scan_.words) || (follows_letter && is_word_and_number(value)))
      return false;
    return is_harmless(value, scan_.words);
  }

  // `walnut52`, but not `worker12`, `postgres15` or `shop01`.
  bool is_word_and_number(std::string_view value) const {
    const std::size_t end = skip(value, 0, is_lower);
    const std::string_view number = value.substr(end);
    return end >= 4 && number.size() >= 2 && number[0] != '0' && all_are(number, is_digit) &&
           (number.starts_with("123") || !scan_.words.knows(value.substr(0, end)));
  }

  const Scan& scan_;
  std::string_view text_;
  RuleIndex rule_;
};

// A URL's parameters are its arguments. Most hold ids and search terms, so only one that mixes as passwords do goes.
void read_query_parameters(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  for (std::size_t sign = text.find('='); sign != npos; sign = text.find('=', sign + 1)) {
    const Span name{skip_back(text, sign, is_name_char), sign};
    if (!is_letter(char_at(text, sign + 1)) || !is_one_of(char_at(text, name.begin - 1), "?&")) continue;
    const Span value{sign + 1, skip(text, sign + 1, [](char c) {
                       return !is_space(c) && !is_quote(c) && !is_closer(c) && !is_one_of(c, "&=,;");
                     })};
    const std::string_view word = value.of(text);
    if (!any_is(word, is_digit) || !any_is(word, is_upper) || !any_is(word, is_lower) || contains(word, '%') ||
        is_class_name(word) || is_algorithm(word))
      continue;
    const NameVerdict verdict = scan.names.judge(name.of(text));
    if (!verdict.kept && !verdict.published && !verdict.explains && looks_like_a_password(word, scan.words))
      scan.add(value, rule);
  }
}

}  // namespace

Detector command_options(const RuleSet& rule_set) {
  const std::vector<CommandRule>& rules = rule_set.commands;
  std::vector<LiteralSet::Literal> literals;
  // An option starts an argument, so two characters of it are enough.
  BytePattern option{{"", ""}};
  Needs needs;
  for (std::uint32_t index = 0; index < rules.size(); ++index) {
    for (const std::string& program : rules[index].programs) literals.push_back({program, index});
    for (const auto* options : {&rules[index].options, &rules[index].attached_options}) {
      for (const std::string& name : *options) {
        if (name.size() < 2 || any_is(name, is_non_ascii)) needs.words.push_back(name);
        option.sets[0] += name[0];
        option.sets[1] += char_at(name, 1);
      }
    }
  }
  needs.patterns.push_back(std::move(option));
  return {needs, [&rule_set, programs = LiteralSet(literals, LiteralSet::Case::ignored)](const Scan& scan) {
            follow_leads(programs, scan.text, [&](const LiteralSet::Match& match) {
              const CommandRule& rule = rule_set.commands[match.tag];
              return read_command(scan, {match.begin, match.end}, rule, rule_set.rules[rule.rule].subject);
            });
          }};
}

Detector command_words(RuleIndex rule) {
  return {{.patterns = {letter_after_sign()}},
          [rule](const Scan& scan) {
            if (scan.context.reading == Reading::command_line) WordReader(scan, rule).read();
            read_query_parameters(scan, rule);
          },
          true};
}

}  // namespace jfr::filters
