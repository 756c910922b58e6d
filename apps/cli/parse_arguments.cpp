// The only file that includes CLI11, which is slow to compile.

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <set>

#include "apps/cli/flags.hpp"
#include "filters/selection/suggestions.hpp"

namespace jfr::app {
namespace {

void set_flag(const Flag& flag, const std::string& value, std::set<const Flag*>& seen) {
  if (!seen.insert(&flag).second && !flag.repeatable && !flag.value_name.empty()) {
    throw UsageError(fmt::format("{} is given more than once", flag.name));
  }
  if (!flag.choices.empty() && std::find(flag.choices.begin(), flag.choices.end(), value) == flag.choices.end()) {
    throw UsageError(fmt::format("{} takes one of {}, not '{}'{}", flag.name, absl::StrJoin(flag.choices, ", "), value,
                                 filters::suggestion(value, flag.choices)));
  }
  flag.set(value);
}

// `--strict` is a choice of `--policy`.
std::string advice(const std::string& mistake, const Flags& flags, const std::vector<std::string>& names) {
  for (const Flag& flag : flags.all()) {
    for (const std::string& choice : flag.choices) {
      if (mistake == "--" + choice || (mistake == "--json" && choice == "jsonl"))
        return fmt::format("; did you mean '{} {}'?", flag.name, choice);
    }
  }
  return filters::suggestion(mistake, names);
}

}  // namespace

std::vector<std::string> parse_arguments(const Flags& flags, std::vector<std::string> arguments) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<std::string> names;
  std::set<const Flag*> seen;
  for (const Flag& flag : flags.all()) {
    names.push_back(flag.name);
    const std::string spellings = flag.short_name.empty() ? flag.name : flag.short_name + "," + flag.name;
    if (flag.value_name.empty()) {
      parser.add_flag_callback(spellings, [&] { set_flag(flag, "", seen); })
          ->trigger_on_parse()
          ->disable_flag_override();
      continue;
    }
    const auto set = [&](const std::string& value) {
      if (std::find(names.begin(), names.end(), value) != names.end()) {
        throw UsageError(fmt::format("{} needs a value, but {} follows it", flag.name, value));
      }
      set_flag(flag, value, seen);
    };
    parser.add_option_function<std::string>(spellings, set)->type_name(flag.value_name)->trigger_on_parse();
  }
  // Each word is taken as it comes: a list option would split one that is in brackets.
  std::vector<std::string> words;
  const auto end_of_flags = std::find(arguments.begin(), arguments.end(), "--");
  const std::vector<std::string> literal(end_of_flags + (end_of_flags == arguments.end() ? 0 : 1), arguments.end());
  arguments.erase(end_of_flags, arguments.end());
  try {
    std::reverse(arguments.begin(), arguments.end());
    parser.parse(arguments);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const std::string& word : parser.remaining()) {
    if (word.size() > 1 && word[0] == '-' && std::isdigit(static_cast<unsigned char>(word[1])) == 0) {
      const std::string name = word.substr(0, word.find('='));
      throw UsageError(fmt::format("unknown option '{}'{}", name, advice(name, flags, names)));
    }
    words.push_back(word);
  }
  words.insert(words.end(), literal.begin(), literal.end());
  return words;
}

}  // namespace jfr::app
