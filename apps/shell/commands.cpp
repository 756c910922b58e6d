#include "apps/shell/commands.hpp"

#include <fmt/core.h>

#include <array>

#include "apps/cli/messages.hpp"
#include "filters/selection/suggestions.hpp"

namespace jfr::app {
namespace {

constexpr std::string_view query_help = R"(
A query is a root, then /fields and [predicates], then | operators:
  events/jdk.FileRead[bytesRead>4KiB and contains(path, "tmp")] | groupBy(path) | top(5)
The roots are events/TYPE (or just TYPE), samples/KIND, metadata, chunks and constants.
Tab completes types, fields and operators.
'help COMMAND', 'help operators' and 'help predicates' say more. Ctrl-C cancels a query.
)";

constexpr std::string_view predicate_help =
    R"(Comparison  = != < <= > >=, and ~ for a regular expression that matches the whole value
Logic       and, or, not, ( ); [a][b] means both
Text        contains(p, s), starts_with(p, s), ends_with(p, s), matches(p, regex[, "i"])
Other       exists(p), empty(p), between(p, low, high), len(p)
Time        before(p, time), after(p, time), on(p, date)
Arrays      any: (the default), all: and none:, as in [all:stackTrace/frames/lineNumber>0]
Literals    12, 1.5, "text", true, false, null, 10ms, 2s, 4KiB, 1MB, 2025-01-31T09:30:00Z
)";

std::string help_on(const std::string& topic) {
  if (topic == "predicates") return std::string(predicate_help);
  std::string text;
  std::vector<std::string> topics{"operators", "predicates"};
  for (const ShellCommand& command : shell_commands()) {
    if (topic.empty()) text += fmt::format("  {:<12}{}\n", command.name, command.summary);
    if (topic == command.name) text += fmt::format("{} {}\n  {}\n", command.name, command.usage, command.summary);
    topics.emplace_back(command.name);
  }
  for (const query::OperatorInfo& one : query::operators()) {
    if (topic == "operators" || topic == one.name)
      text += fmt::format("| {}({})\n    {}\n", one.name, one.usage, one.summary);
    topics.emplace_back(one.name);
  }
  if (text.empty()) throw Error(fmt::format("there is no help on {}{}", topic, filters::suggestion(topic, topics)));
  return topic.empty() || topic == "show" ? text.append(query_help) : text;
}

void help(Interpreter& shell, std::string_view rest) {
  const std::vector<std::string> words = shell::parse(shell, "help", rest, 0, 1);
  print(help_on(words.empty() ? "" : words[0]));
}

void leave(Interpreter& shell, std::string_view rest) {
  shell::parse(shell, "exit", rest, 0, 0);
  shell.exit();
}

constexpr auto all_commands = std::to_array<ShellCommand>({
    {"open", "PATH [--alias NAME] [--salvage] [--repository]", "Open a recording, and make it the current one",
     shell::open},
    {"sessions", "", "List the open recordings", shell::sessions},
    {"use", "NAME", "Make another open recording the current one", shell::use},
    {"session", "NAME", "The same as use", shell::use},
    {"close", "[NAME|--all]", "Close a recording", shell::close},
    {"info", "[NAME]", "Say when a recording was made, and how much it holds", shell::info},
    {"show", "QUERY [--limit N] [--format table|json|jsonl|csv] [--tree] [--depth N]",
     "Run a query; the word show may be left out", shell::show},
    {"view",
     "VIEW [--limit N] [--format table|json|jsonl|csv] [--width N] [--truncate beginning|end] [--cell-height N] "
     "[--verbose]",
     "Show a named view, or the events of a type; Tab lists them", shell::view},
    {"metadata", "[--search GLOB] [--events-only] | metadata class NAME [--tree] [--depth N]",
     "List the types, or describe one", shell::metadata},
    {"chunks", "[--summary]", "List the chunks", shell::chunks},
    {"chunk", "N show", "Describe one chunk, counted from 0", shell::chunk},
    {"constants", "[TYPE]", "List the constant pools, or the entries of one", shell::constants},
    {"cp", "[TYPE]", "The same as constants", shell::constants},
    {"set", "[--global] NAME = VALUE", "Give a value or a query a name, for ${NAME}, ${NAME[0].field} and ${NAME.size}",
     shell::set},
    {"let", "[--global] NAME = VALUE", "The same as set", shell::set},
    {"unset", "[--global] NAME", "Remove a variable", shell::unset},
    {"vars", "[--global|--session]", "List the variables", shell::vars},
    {"invalidate", "NAME", "Forget a query variable's result, so that it runs again", shell::invalidate},
    {"echo", "TEXT", "Print text, with variables replaced", shell::echo},
    {"if", "CONDITION", "Run the next lines if a condition holds, such as ${n} > 0 && !empty(v)", nullptr},
    {"elif", "CONDITION", "Try another condition", nullptr},
    {"else", "", "Run the next lines if no condition held", nullptr},
    {"endif", "", "End an if", nullptr},
    {"script", "PATH [ARG...] | script run NAME [ARG...] | script list", "Run a script, or list those with names",
     shell::script},
    {"record", "start [PATH] | record status | record stop", "Save the commands that are typed as a script",
     shell::record},
    {"help", "[COMMAND|OPERATOR|operators|predicates]", "Explain something", help},
    {"exit", "", "Leave the shell, or end a script", leave},
    {"quit", "", "The same as exit", leave},
});

}  // namespace

std::span<const ShellCommand> shell_commands() { return all_commands; }

const ShellCommand* find_shell_command(std::string_view name) {
  const auto* found = std::ranges::find(all_commands, name, &ShellCommand::name);
  return found == all_commands.end() ? nullptr : found;
}

void shell::fail_with_usage(std::string_view command) {
  throw Error(fmt::format("usage: {} {}", command, find_shell_command(command)->usage));
}

std::vector<std::string> shell::parse(Interpreter& shell, std::string_view command, std::string_view rest,
                                      std::size_t least, std::size_t most, const Flags& flags) {
  std::vector<std::string> words = parse_arguments(flags, shell.references().words(rest));
  if (words.size() < least || words.size() > most) fail_with_usage(command);
  return words;
}

}  // namespace jfr::app
