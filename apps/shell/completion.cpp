#include "apps/shell/completion.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <filesystem>

#include "analysis/views/views.hpp"
#include "apps/shell/folders.hpp"
#include "apps/shell/interpreter.hpp"
#include "apps/shell/scripts.hpp"
#include "apps/shell/words.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

using Names = std::vector<std::string>;

Names command_names() {
  Names names;
  for (const ShellCommand& command : shell_commands()) names.emplace_back(command.name);
  return names;
}

Completion choose_path(std::string_view typed) {
  const std::string folder(typed.substr(0, typed.rfind('/') + 1));
  const std::string_view start = typed.substr(folder.size());
  Names names;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder.empty() ? "." : with_home(plain_word(folder)), ignored)) {
    const std::string name = absl::StrReplaceAll(jfrpath::escaped(entry.path().filename().string()), {{" ", "\\ "}});
    if (!name.starts_with('.') || start.starts_with('.'))
      names.push_back(name + (entry.is_directory(ignored) ? "/" : " "));
  }
  return choose(start, names);
}

// A command's usage lists its flags.
Names flags_of(std::string_view command) {
  Names flags;
  const std::string usage(find_shell_command(command)->usage);
  for (const absl::string_view word : absl::StrSplit(usage, absl::ByAnyChar(" []|"))) {
    if (word.substr(0, 2) == "--") flags.emplace_back(word);
  }
  return flags;
}

Names script_names() {
  Names names;
  for (const auto& [name, path] : named_scripts()) names.push_back(name);
  return names;
}

Names help_topics() {
  Names topics = command_names();
  topics.insert(topics.end(), {"operators", "predicates"});
  for (const query::OperatorInfo& one : query::operators()) topics.emplace_back(one.name);
  return topics;
}

Completion both(Completion first, const Completion& second) {
  if (first.choices.empty()) return second;
  if (first.typed == second.typed)
    first.choices.insert(first.choices.end(), second.choices.begin(), second.choices.end());
  return first;
}

Completion complete_argument(Workspace& workspace, std::string_view command, std::string_view previous,
                             std::string_view word) {
  if (command == "open") return choose_path(word);
  if (command == "script" && previous == "run") return choose(word, script_names(), " ");
  if (command == "script")
    return previous == command ? both(choose(word, {"list", "run "}), word.empty() ? Completion() : choose_path(word))
                               : choose_path(word);
  if (command == "record") return previous == command ? choose(word, {"start ", "status", "stop"}) : choose_path(word);
  if (command == "view" && previous == "--truncate") return choose(word, {"beginning", "end"}, " ");
  if (command == "view") {
    const Completion names = choose(word, views::view_names(), " ");
    return word.empty() || !workspace.has_current() ? names
                                                    : both(names, choose_type(workspace, word, jfrpath::Root::events));
  }
  if (command == "help") return choose(word, help_topics());
  if (command == "unset" || command == "invalidate") return choose(word, workspace.variable_names());
  if (command == "cp" || command == "constants") return choose_type(workspace, word, jfrpath::Root::constants);
  if (command == "metadata")
    return previous == "class" ? choose_type(workspace, word, jfrpath::Root::metadata) : choose(word, {"class "});
  if (command != "use" && command != "close" && command != "info") return {};
  Names aliases;
  for (const auto& session : workspace.sessions()) aliases.push_back(session->alias);
  return choose(word, aliases);
}

Completion complete_line(Workspace& workspace, std::string_view line) {
  if (const std::size_t opening = line.rfind("${");
      opening != std::string_view::npos && line.find('}', opening) == std::string_view::npos) {
    return choose(line.substr(opening + 2), workspace.variable_names());
  }
  std::vector<std::string_view> words = split_words(line);
  if (words.empty() || words.back().end() != line.end()) words.push_back(line.substr(line.size()));
  const std::string_view word = words.back();
  if (words.size() == 1 && leading_name(word) == word) {
    Names names = command_names();
    names.emplace_back("events/");
    Completion commands = choose(word, names);
    if (commands.choices.size() == 1 && commands.choices[0] != "events/") commands.choices[0] += ' ';
    return commands.choices.empty() ? complete_query(workspace, word) : commands;
  }
  line.remove_prefix(words[0].data() - line.data());
  const auto [command, rest] = split_command(line);
  const std::string_view previous = words.size() > 1 ? words[words.size() - 2] : "";
  if (word.starts_with("--")) return choose(word, flags_of(command), " ");
  if (previous == "--format") return choose(word, {"table", "json", "jsonl", "csv"});
  const auto from = [&](std::size_t start) {
    return line.substr(std::min(line.find_first_not_of(' ', start), line.size()));
  };
  if (command == "show") return complete_query(workspace, from(words[0] == "show" ? command.size() : 0));
  if (command != "set" && command != "let") return complete_argument(workspace, command, previous, word);
  return line.find('=') == std::string_view::npos ? Completion() : complete_query(workspace, from(line.find('=') + 1));
}

}  // namespace

Completion choose(std::string_view typed, const Names& candidates, std::string_view ending) {
  Completion completion{typed.size()};
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(typed)) completion.choices.push_back(candidate + std::string(ending));
  }
  return completion;
}

Completion complete(Workspace& workspace, std::string_view line) {
  try {
    Completion completion = complete_line(workspace, line);
    std::vector<std::string>& choices = completion.choices;
    // A name from a recording could hold what a terminal would act on.
    std::erase_if(choices, [](const std::string& choice) { return visible(choice) != choice; });
    std::ranges::sort(choices);
    choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
    return completion;
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace jfr::app
