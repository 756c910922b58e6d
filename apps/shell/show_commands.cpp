#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "apps/cli/messages.hpp"
#include "apps/shell/commands.hpp"
#include "apps/shell/result_options.hpp"
#include "apps/shell/type_tree.hpp"
#include "apps/shell/view_options.hpp"
#include "apps/shell/words.hpp"
#include "filters/selection/suggestions.hpp"

namespace jfr::app::shell {
namespace {

// So that a bare type name does not fill the screen for minutes.
constexpr std::size_t rows_at_the_prompt = 100;

struct ShowOptions : ResultOptions {
  ShowOptions() {
    declare(flags);
    flags.add_switch("--tree", tree, "");
    flags.add_count("--depth", depth, "", 0, jfrpath::nesting_limit);
  }
  ShowOptions(const ShowOptions&) = delete;

  std::optional<std::size_t> wanted_depth() const {
    if (depth != SIZE_MAX) return depth;
    return tree ? std::optional<std::size_t>(4) : std::nullopt;
  }

  Flags flags;
  bool tree = false;
  std::size_t depth = SIZE_MAX;
};

void run(Interpreter& shell, const std::string& text, Session& session, ShowOptions& options) {
  query::Query query(text);
  const jfrpath::Selector& selector = query.syntax().selector;
  const bool about_types = selector.root == jfrpath::Root::metadata;
  options.tree_depth = options.wanted_depth();
  if (about_types && options.tree_depth && options.format == "table" && selector.path.empty() &&
      query.syntax().operators.empty()) {
    return print(type_trees(selector, session.metadata(), *options.tree_depth));
  }
  const bool capped = shell.attended() && options.limit == SIZE_MAX && options.format == "table" && !about_types &&
                      terminal_width() > 0;
  if (capped) options.limit = rows_at_the_prompt;
  if (options.print(query, session.recordings) == rows_at_the_prompt && capped) {
    report(fmt::format("Stopped at {} rows; --limit N shows more", rows_at_the_prompt));
  }
}

// A single word that is no type may well be a mistyped command.
void suggest_command(std::string_view line, const std::string& error) {
  const std::string word(leading_name(line));
  if (word.empty() || word[0] < 'a' || (word.size() < line.size() && line[word.size()] != ' ') || word == "events")
    return;
  if (find_shell_command(word) != nullptr || error.starts_with("there is no operator")) return;
  std::vector<std::string> names;
  for (const ShellCommand& command : shell_commands()) names.emplace_back(command.name);
  names.emplace_back("events");
  const std::string near = filters::suggestion(word, names);
  if (near.empty() && error.find("did you mean") != std::string::npos) return;
  throw Error(
      fmt::format("there is no command or event type {}{}", word, near.empty() ? "; 'help' lists the commands" : near));
}

// Over the whole name or its last part, in any letter case. Without a wildcard, any part will do.
std::string search_predicate(const std::string& glob) {
  const std::string pattern = R"(\Q)" + absl::StrReplaceAll(glob, {{"*", R"(\E.*\Q)"}, {"?", R"(\E.\Q)"}}) + R"(\E)";
  const bool whole = glob.find_first_of("*?") != std::string::npos;
  return fmt::format(R"([matches(name, {}, "i")])", in_quotes(whole ? R"((^|\.))" + pattern + "$" : pattern));
}

}  // namespace

std::pair<std::string, std::shared_ptr<Session>> expand_query(Interpreter& shell, std::string_view text) {
  const References references = shell.references();
  const std::size_t head = text.starts_with("${") ? reference_size(text, false) : text.find_first_of(" |[/");
  const Variable* variable = references.query_variable(text.substr(0, head));
  if (variable == nullptr) return {references.in_query(text), shell.workspace.current()};
  const std::shared_ptr<Session> session = variable->session.lock();
  if (!session) throw Error("the recording that this variable is about has been closed");
  return {variable->query + references.in_query(text.substr(std::min(head, text.size()))), session};
}

void show(Interpreter& shell, std::string_view rest) {
  std::string text;
  std::string flags;
  bool is_value = false;
  for (const std::string_view word : split_words(rest)) {
    const bool is_flag = word.starts_with("--") && word.size() > 2;
    (is_flag || is_value ? flags : text).append(word).append(" ");
    is_value = word == "--limit" || word == "--format" || word == "--depth";
  }
  if (text.empty()) fail_with_usage("show");
  text.pop_back();
  try {
    ShowOptions options;
    parse(shell, "show", flags, 0, 0, options.flags);
    const auto [query, session] = expand_query(shell, text);
    run(shell, query, *session, options);
  } catch (const jfrpath::QueryError& error) {
    if (shell.references().query_variable(leading_name(text)) == nullptr) suggest_command(text, error.what());
    throw;
  } catch (const Error& error) {
    if (!shell.workspace.has_current() || dynamic_cast<const UsageError*>(&error) != nullptr)
      suggest_command(text, error.what());
    throw;
  }
}

void view(Interpreter& shell, std::string_view rest) {
  ViewOptions options;
  Flags flags;
  options.declare(flags);
  flags.add_switch("--verbose", options.shows_query, "");
  const std::string name = parse(shell, "view", rest, 1, 1, flags).front();
  options.print(name, shell.workspace.current()->recordings);
}

void metadata(Interpreter& shell, std::string_view rest) {
  ShowOptions options;
  std::optional<std::string> search;
  bool events_only = false;
  bool summary = false;
  options.flags.add_text("--search", "GLOB", search, "");
  options.flags.add_switch("--events-only", events_only, "");
  options.flags.add_switch("--summary", summary, "");
  const std::vector<std::string> words = parse(shell, "metadata", rest, 0, 2, options.flags);
  if (words.size() == 2 && words[0] != "class") fail_with_usage("metadata");
  std::string text = "metadata";
  if (words.empty()) {
    if (search) text += search_predicate(*search);
    if (events_only) text += R"([superType="jdk.jfr.Event"])";
    text += summary ? R"( | groupBy(if(superType="jdk.jfr.Event", "event types", "other types")))"
                    : " | select(name, fields/name as fields)";
  } else {
    text += "/" + in_quotes(words.back());
    if (options.format == "table" && !options.wanted_depth()) options.depth = 1;
  }
  run(shell, text, *shell.workspace.current(), options);
}

void chunks(Interpreter& shell, std::string_view rest) {
  ShowOptions options;
  bool summary = false;
  options.flags.add_switch("--summary", summary, "");
  parse(shell, "chunks", rest, 0, 0, options.flags);
  const char* totals =
      "chunks | groupBy(count() as chunks, sum(size) as totalSize, min(size) as minSize, avg(size) as avgSize, "
      "max(size) as maxSize, sum(duration) as duration)";
  run(shell, summary ? totals : "chunks", *shell.workspace.current(), options);
}

void chunk(Interpreter& shell, std::string_view rest) {
  ShowOptions options;
  options.lists_fields = true;
  const std::vector<std::string> words = parse(shell, "chunk", rest, 1, 2, options.flags);
  if (words[0].find_first_not_of("0123456789") != std::string::npos || (words.size() == 2 && words[1] != "show"))
    fail_with_usage("chunk");
  run(shell, "chunks/" + words[0], *shell.workspace.current(), options);
}

void constants(Interpreter& shell, std::string_view rest) {
  const std::string line = rest.empty() || rest.starts_with("--") ? "constants " : "constants/";
  show(shell, line + std::string(rest == "--summary" ? "" : rest));
}

}  // namespace jfr::app::shell
