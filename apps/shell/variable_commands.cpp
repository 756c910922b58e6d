#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "apps/cli/messages.hpp"
#include "apps/shell/commands.hpp"
#include "apps/shell/result_options.hpp"
#include "apps/shell/words.hpp"

namespace jfr::app::shell {
namespace {

using jfrpath::Datum;
using jfrpath::Expression;

bool uses_only_variables(const Expression& expression, Workspace& workspace) {
  if (expression.kind == Expression::Kind::path) {
    const std::string_view name = expression.path.front().name;
    return workspace.find_variable(name.substr(name.starts_with('$') ? 1 : 0)) != nullptr;
  }
  const bool asks = expression.name == "exists" || expression.name == "empty" || expression.name == "has_events";
  return asks || std::ranges::all_of(expression.operands, [&](const Expression& operand) {
           return uses_only_variables(operand, workspace);
         });
}

std::optional<Expression> as_calculation(std::string_view text, Workspace& workspace) {
  try {
    Expression expression = jfrpath::parse_expression(text);
    if (uses_only_variables(expression, workspace)) return expression;
    return std::nullopt;
  } catch (const jfrpath::QueryError&) {
    return std::nullopt;
  }
}

bool starts_with_root(std::string_view text) {
  const std::string_view head = text.substr(0, text.find_first_of(" |[/"));
  return head == "events" || head == "metadata" || head == "chunks" || head == "constants" || head == "cp";
}

bool starts_with_event_type(std::string_view text, Workspace& workspace) {
  const std::string name(text.substr(0, text.find('/')));
  const jfrpath::TypePattern pattern{{{name}}};
  if (name.empty() || !workspace.has_current() || !pattern.names_one_type()) return false;
  return std::ranges::any_of(workspace.current()->metadata(), [&](const auto& metadata) {
    return std::ranges::any_of(metadata->types(),
                               [&](const Type& type) { return type.is_event && pattern.matches(type.name); });
  });
}

// Another variable, a query, a calculation, or else a word.
Variable variable_for(Interpreter& shell, std::string_view text) {
  const References references = shell.references();
  if (const Variable* other = references.query_variable(text)) return *other;
  if (!starts_with_root(text)) {
    if (const auto calculation = as_calculation(text, shell.workspace)) return {references.evaluate(*calculation)};
    const bool has_syntax = !text.starts_with('"') && (text.find('|') != std::string_view::npos || text.ends_with(']'));
    if (!has_syntax && !starts_with_event_type(references.in_query(text), shell.workspace)) {
      if (text.starts_with('"') || text.starts_with('\'')) jfrpath::parse_expression(text);
      return {Scalar::from_word(references.in_query(text))};
    }
  }
  const auto [query, session] = expand_query(shell, text);
  const query::Query checked(query);
  return {.query = query, .session = session};
}

std::string state_of(const Variable& variable) {
  if (!variable.is_query()) return "value";
  return variable.cached ? fmt::format("query, cached, {} rows", variable.cached->count) : "query, not run";
}

}  // namespace

void set(Interpreter& shell, std::string_view rest) {
  constexpr std::string_view option = "--global ";
  const bool global = rest.starts_with(option);
  if (global) rest = trimmed(rest.substr(option.size()));
  const std::string name(leading_name(rest));
  rest = trimmed(rest.substr(name.size()));
  if (name.empty() || absl::ascii_isdigit(name[0]) || !rest.starts_with('=') || rest.size() == 1)
    fail_with_usage("set");
  Variable variable = variable_for(shell, trimmed(rest.substr(1)));
  shell.workspace.scope(global)[name] = std::move(variable);
}

void unset(Interpreter& shell, std::string_view rest) {
  bool global = false;
  Flags flags;
  flags.add_switch("--global", global, "");
  const std::string name = parse(shell, "unset", rest, 1, 1, flags)[0];
  shell.workspace.variable(name);
  if (shell.workspace.scope(global).erase(name) == 0 && shell.workspace.scope(true).erase(name) == 0) {
    throw Error(fmt::format("{} is not global", name));
  }
}

void vars(Interpreter& shell, std::string_view rest) {
  ResultOptions result;
  bool only_global = false;
  bool only_session = false;
  Flags flags;
  result.declare(flags);
  flags.add_switch("--global", only_global, "");
  flags.add_switch("--session", only_session, "");
  parse(shell, "vars", rest, 0, 0, flags);
  tables::Table table{"name", "scope", "kind", "value"};
  for (const bool global : {false, true}) {
    if (global ? only_session : only_global || !shell.workspace.has_current()) continue;
    for (const auto& [name, variable] : shell.workspace.scope(global)) {
      table.add_row({Datum::text(name), Datum::text(global ? "global" : shell.workspace.current()->alias),
                     Datum::text(state_of(variable)),
                     Datum::text(variable.is_query() ? variable.query : variable.scalar.text)});
    }
  }
  result.print(table);
}

void invalidate(Interpreter& shell, std::string_view rest) {
  shell.workspace.variable(parse(shell, "invalidate", rest, 1, 1)[0]).cached.reset();
}

void echo(Interpreter& shell, std::string_view rest) {
  const bool quoted =
      rest.size() > 1 && (rest[0] == '"' || rest[0] == '\'') && rest.back() == rest[0] && split_words(rest).size() == 1;
  print(shell.references().for_terminal(quoted ? jfrpath::unquoted(rest) : std::string(rest)) + '\n');
}

}  // namespace jfr::app::shell
