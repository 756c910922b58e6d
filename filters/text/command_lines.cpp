#include "filters/text/command_lines.hpp"

#include "filters/text/value_extent.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// Also steps over the commas of a printed list, and over a line's continuation.
std::size_t next_argument(std::string_view text, std::size_t at) {
  at = skip(text, at + (char_at(text, at) == ',' ? 1 : 0), is_blank);
  return has_at(text, at, "\\\n") ? skip(text, at + 2, is_blank) : at;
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

}  // namespace

std::size_t find_command_secrets(std::string_view text, Span program, const CommandRule& rule, Findings& findings) {
  std::size_t at = program.end + (has_at(text, program.end, ".exe") ? 4 : 0);
  at += quote_size(text, at);
  if (is_name_char(char_at(text, program.begin - 1)) || !is_one_of(char_at(text, at), " \t,")) return program.begin;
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
    if (separator == std::string_view::npos) continue;
    value.begin += separator + rule.after.size();
    if (!is_placeholder(value.of(text))) findings.push_back({value, rule.rule});
    // A wrapper such as `sshpass` is followed by another command, whose options mean other things.
    if (rule.after.empty()) return at;
  }
}

}  // namespace jfr::filters
