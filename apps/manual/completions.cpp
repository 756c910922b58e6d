#include "apps/manual/completions.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "apps/cli/command.hpp"

namespace jfr::app {
namespace {

constexpr std::string_view bash_form = R"(# bash completion for jfr-tool

_jfr_tool() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  # bash makes three words of --option=value.
  if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  else
    case ${{COMP_WORDS[1]}}:$previous:$word in
{}      *) return ;;
    esac
  fi
  compopt +o default 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}

complete -o default -F _jfr_tool jfr-tool
)";

constexpr std::string_view zsh_form = R"(#compdef jfr-tool

local -a subcommands=(
{})

if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)";

std::string command_names() {
  return absl::StrJoin(commands(), " ", [](std::string* out, const CommandInfo& info) { *out += info.name; });
}

// What a command takes in place of file names, as its usage says: another command, or one of `a|b`.
std::string argument_choices(const CommandInfo& info) {
  const std::string usage = info.usage.empty() ? "" : info.usage.front();
  if (usage == "[COMMAND]") return command_names();
  return usage.find(' ') == std::string::npos && usage.find('|') != std::string::npos
             ? absl::StrReplaceAll(usage, {{"|", " "}})
             : "";
}

std::vector<std::string> spellings(const Flag& flag) {
  return flag.short_name.empty() ? std::vector{flag.name} : std::vector{flag.name, flag.short_name};
}

// A flag that checks its value itself can still list it as `a|b`.
std::string value_choices(const Flag& flag) {
  if (!flag.choices.empty()) return absl::StrJoin(flag.choices, " ");
  return flag.value_name.find('|') == std::string::npos ? "" : absl::StrReplaceAll(flag.value_name, {{"|", " "}});
}

std::string bash_action(const Flag& flag) {
  if (flag.value_name == "FILE") return "return";
  if (flag.value_name == "DIR") return "compopt -o dirnames 2>/dev/null";
  return fmt::format("words='{}'", value_choices(flag));
}

std::string bash_cases(const CommandInfo& info) {
  const Prepared prepared(info);
  std::string cases;
  std::vector<std::string> names;
  for (const Flag& flag : prepared.flags.all()) {
    for (const std::string& name : spellings(flag)) {
      names.push_back(name);
      if (!flag.value_name.empty()) cases += fmt::format("      {}:{}:*) {} ;;\n", info.name, name, bash_action(flag));
    }
  }
  cases += fmt::format("      {}:*:-*) words='{}' ;;\n", info.name, absl::StrJoin(names, " "));
  if (info.first_words != nullptr) {
    cases += fmt::format("      {0}:{0}:*) words='{1}' ;;\n", info.name, absl::StrJoin(info.first_words(), " "));
  }
  const std::string choices = argument_choices(info);
  return choices.empty() ? cases : cases + fmt::format("      {}:*) words='{}' ;;\n", info.name, choices);
}

std::string zsh_quoted(const std::string& text) {
  return fmt::format("'{}'", absl::StrReplaceAll(text, {{"'", "'\\''"}}));
}

std::string zsh_escaped(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
}

std::string zsh_action(const Flag& flag) {
  if (flag.value_name == "FILE") return "_files";
  if (flag.value_name == "DIR") return "_files -/";
  const std::string choices = value_choices(flag);
  return choices.empty() ? " " : fmt::format("({})", choices);
}

std::string zsh_case(const CommandInfo& info) {
  const Prepared prepared(info);
  std::string text = fmt::format("  {})\n    _arguments -S", info.name);
  for (const Flag& flag : prepared.flags.all()) {
    for (const std::string& name : spellings(flag)) {
      const bool takes_value = !flag.value_name.empty();
      const char* joiner = !takes_value ? "" : name == flag.name ? "=" : "+";
      std::string spec = fmt::format("{}{}{}[{}]", flag.repeatable ? "*" : "", name, joiner, zsh_escaped(flag.help));
      if (takes_value) spec += fmt::format(":{}:{}", zsh_escaped(flag.value_name), zsh_action(flag));
      text += " \\\n      " + zsh_quoted(spec);
    }
  }
  if (info.first_words != nullptr)
    text += fmt::format(" \\\n      ':name:({})'", absl::StrJoin(info.first_words(), " "));
  const std::string choices = argument_choices(info);
  return text + fmt::format(" \\\n      '{}'\n    ;;\n", choices.empty() ? "*:file:_files" : ":name:(" + choices + ")");
}

}  // namespace

std::string bash_completions() {
  std::string cases;
  for (const CommandInfo& info : commands()) cases += bash_cases(info);
  return fmt::format(bash_form, command_names(), cases);
}

std::string zsh_completions() {
  std::string summaries;
  std::string cases;
  for (const CommandInfo& info : commands()) {
    summaries += fmt::format("  {}\n", zsh_quoted(fmt::format("{}:{}", info.name, info.summary)));
    cases += zsh_case(info);
  }
  return fmt::format(zsh_form, summaries, cases);
}

}  // namespace jfr::app
