#include "apps/shell/references.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "apps/shell/words.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

using jfrpath::Datum;
using jfrpath::Expression;
using Kind = Expression::Kind;

// `${v.x}` gives `v.x`, and `$1` gives `1`.
std::string_view inside(std::string_view reference) {
  if (reference.starts_with("${") && reference.ends_with('}'))
    return trimmed(reference.substr(2, reference.size() - 3));
  return reference.substr(reference.starts_with('$') ? 1 : 0);
}

std::optional<std::size_t> as_index(std::string_view text) {
  std::uint32_t index = 0;
  return absl::SimpleAtoi({text.data(), text.size()}, &index) ? std::optional<std::size_t>(index) : std::nullopt;
}

// A row with one column stands for its value, and so does the row of sum().
Scalar whole_row(const Datum& row) {
  if (row.kind() != Datum::Kind::object) return Scalar::of(row);
  const std::span<const jfrpath::Member> shown = row.object().shown();
  if (row.object().base.is_null() && !shown.empty() && (shown.size() == 1 || shown[0].name == "sum"))
    return Scalar::of(shown[0].value);
  Buffer json;
  const query::Reach nothing;
  query::RowContext(nothing).put_json(json, row);
  return Scalar::of(Datum::text(json.text()));
}

Scalar field_of(const Datum& row, const Expression& path) {
  const jfrpath::Step& first = path.path.front();
  if (row.kind() == Datum::Kind::object && row.object().find(first.name) == nullptr && first.name != "value") {
    jfrpath::NameCheck check;
    check.misfits(first.place, "the row has no field " + first.name, jfrpath::Shape::of(std::span(&row, 1)).names());
    check.verify();
  }
  jfrpath::NameCheck ignored;
  jfrpath::Scratch scratch;
  return Scalar::of(bind_value(path, {}, ignored).value(row, scratch));
}

// `rest` is what follows the name: nothing, `.size`, `.field` or `[0].field`.
Scalar from_query(Variable& variable, std::string_view rest) {
  if (rest == ".size") return Scalar::of(Datum::integer(variable.rows().count));
  std::optional<std::size_t> index;
  if (rest.starts_with('[')) {
    index = as_index(rest.substr(1, rest.find(']') - 1));
    if (!index || rest.find(']') == std::string_view::npos)
      throw Error("expected a row's number in the brackets, as in ${v[0]}");
    rest.remove_prefix(rest.find(']') + 1);
  }
  std::optional<Expression> path;
  query::Reach reach;
  if (!rest.empty()) {
    path = jfrpath::parse_expression(absl::StrReplaceAll(std::string(rest.substr(1)), {{"[", "/"}, {"]", ""}}));
    if (path->kind != Kind::path || (rest[0] != '.' && rest[0] != '/'))
      path->place.fail("expected a field, as in ${v.count}");
    reach.add(*path);
  }
  const query::Rows& rows = variable.rows(index.value_or(0) + 1, reach);
  if (index && *index >= rows.count)
    throw Error(fmt::format("there is no row {}; the result has {}, counted from 0", *index, rows.count));
  if (rows.count == 0) return {};
  if (path) return field_of(rows.first[index.value_or(0)], *path);
  if (index || rows.count == 1) return whole_row(rows.first[index.value_or(0)]);
  return Scalar::of(Datum::text(fmt::format("({} rows)", rows.count)));
}

bool names_variable(const Expression& expression) {
  return expression.kind == Kind::variable || expression.kind == Kind::path;
}

}  // namespace

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, [](char one) { return !absl::ascii_isalnum(one) && one != '_'; })};
}

Scalar References::resolve(std::string_view reference) const {
  std::string_view path = inside(reference);
  if (const std::size_t colon = std::min(path.find(":-"), path.find(":?")); colon != std::string_view::npos) {
    const std::string otherwise(path.substr(colon + 2));
    const bool is_error = path[colon + 1] == '?';
    path = path.substr(0, colon);
    if (!defined(path)) return is_error ? throw Error(otherwise) : Scalar::from_word(otherwise);
  }
  return path == "@" || as_index(path) ? resolve_argument(path) : resolve_variable(path);
}

Scalar References::resolve_argument(std::string_view name) const {
  if (arguments_ == nullptr) throw Error("only a script has arguments");
  if (name == "@") return Scalar::of(Datum::text(absl::StrJoin(*arguments_, " ")));
  if (!defined(name))
    throw Error(fmt::format("the script needs an argument ${}, but was given {}", name, arguments_->size()));
  return Scalar::from_word((*arguments_)[*as_index(name) - 1]);
}

Scalar References::resolve_variable(std::string_view path) const {
  const std::string_view name = leading_name(path);
  const std::string_view rest = path.substr(name.size());
  Variable& variable = workspace_.variable(name);
  if (variable.is_query()) return from_query(variable, rest);
  if (!rest.empty()) throw Error(fmt::format("{} holds a plain value, which has no {}", name, rest));
  return variable.scalar;
}

bool References::defined(std::string_view path) const {
  if (path == "@") path = "1";
  if (const auto index = as_index(path)) return arguments_ != nullptr && *index >= 1 && *index <= arguments_->size();
  const std::string_view name = leading_name(path);
  return workspace_.find_variable(name) != nullptr && (name == path || resolve_variable(path).value.value.index() != 0);
}

bool References::is_empty(std::string_view path) const {
  if (Variable* variable = query_variable(path)) return variable->rows().count == 0;
  return !defined(path) || resolve(path).text.empty();
}

Variable* References::query_variable(std::string_view text) const {
  Variable* variable = workspace_.find_variable(inside(text));
  return variable != nullptr && variable->is_query() ? variable : nullptr;
}

std::string References::replaced(std::string_view text) const {
  return substitute(text, arguments_ != nullptr,
                    [&](std::string_view reference, bool /*quoted*/) { return resolve(reference).text; });
}

// In select() and groupBy(), what is no variable or argument is left to the query.
bool References::is_template(std::string_view line, std::string_view reference) const {
  const std::string_view before = line.substr(0, reference.data() - line.data());
  const std::string_view path = inside(reference);
  const bool is_ours = workspace_.find_variable(leading_name(path)) != nullptr || as_index(leading_name(path)) ||
                       path == "@" || path.find(":-") != std::string_view::npos ||
                       path.find(":?") != std::string_view::npos;
  return !is_ours &&
         (before.find("select") != std::string_view::npos || before.find("groupBy") != std::string_view::npos);
}

std::string References::in_query(std::string_view line) const {
  return substitute(line, arguments_ != nullptr, [&](std::string_view reference, bool quoted) {
    if (quoted && is_template(line, reference)) return std::string(reference);
    const Scalar scalar = resolve(reference);
    if (quoted) return jfrpath::escaped(scalar.text);
    return scalar.value.value.index() == 0 ? "null" : scalar.text;
  });
}

std::string References::for_terminal(std::string_view line) const {
  return substitute(line, arguments_ != nullptr,
                    [&](std::string_view reference, bool /*quoted*/) { return visible(resolve(reference).text); });
}

std::vector<std::string> References::words(std::string_view line) const {
  std::vector<std::string> words;
  for (const std::string_view typed : split_words(line)) {
    const std::string word = plain_word(typed);
    if (word == "$@" && arguments_ != nullptr) {
      words.insert(words.end(), arguments_->begin(), arguments_->end());
    } else {
      words.push_back(replaced(word));
    }
  }
  return words;
}

Expression References::with_values(Expression expression) const {
  const auto constant = [&](jfrpath::Literal value) {
    return Expression{.place = expression.place, .literal = std::move(value)};
  };
  if (names_variable(expression)) return constant(resolve(expression.place.text()).value);
  if (auto* text = std::get_if<std::string>(&expression.literal.value)) return constant({replaced(*text)});
  std::vector<Expression>& operands = expression.operands;
  const auto operand_holds = [&](const Expression& operand) { return holds(operand); };
  // What follows `exists(v) &&` is not looked at unless there is a v.
  if (expression.kind == Kind::conjunction) return constant({std::ranges::all_of(operands, operand_holds)});
  if (expression.kind == Kind::disjunction) return constant({std::ranges::any_of(operands, operand_holds)});
  if (expression.kind == Kind::negation) return constant({!holds(operands[0])});
  if (expression.kind == Kind::call && operands.size() == 1 && expression.name == "has_events") {
    const auto* quoted = std::get_if<std::string>(&operands[0].literal.value);
    return constant(
        {workspace_.current()->has_events(replaced(quoted != nullptr ? *quoted : operands[0].place.text()))});
  }
  if (expression.kind == Kind::call && operands.size() == 1 && names_variable(operands[0])) {
    if (expression.name == "exists") return constant({defined(inside(operands[0].place.text()))});
    if (expression.name == "empty") return constant({is_empty(inside(operands[0].place.text()))});
  }
  for (Expression& operand : operands) operand = with_values(std::move(operand));
  return expression;
}

Scalar References::evaluate(const Expression& expression) const {
  if (names_variable(expression)) return resolve(expression.place.text());
  if (expression.kind == Kind::literal && Datum::of(expression.literal).is_number()) {
    return {expression.literal, std::string(expression.place.text())};
  }
  jfrpath::NameCheck check;
  const jfrpath::Term term = bind_value(with_values(expression), {}, check);
  check.verify();
  jfrpath::Scratch scratch;
  return Scalar::of(term.value({}, scratch));
}

bool References::holds(const Expression& condition) const {
  const Scalar result = evaluate(condition);
  return !result.text.empty() && Datum::of(result.value).is_true();
}

}  // namespace jfr::app
