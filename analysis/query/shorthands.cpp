#include "analysis/query/shorthands.hpp"

#include "analysis/query/aggregates.hpp"

namespace jfr::query {
namespace {

using jfrpath::Argument;
using jfrpath::Operator;
using Kind = Expression::Kind;

// "${path} (${bytes})" is "" + path + " (" + bytes + ")". A backslash before the dollar keeps it as text.
void expand_templates(Expression& expression) {
  for (Expression& operand : expression.operands) expand_templates(operand);
  const auto* quoted = std::get_if<std::string>(&expression.literal.value);
  if (quoted == nullptr || !expression.place.text().starts_with('"') || quoted->find("${") == std::string::npos) return;
  const jfrpath::Place place = expression.place;
  const std::string whole = *quoted;
  expression.literal.value = std::string();
  std::size_t parts = 0;
  const auto append = [&](Expression part) {
    if (++parts > 2 * jfrpath::nesting_limit) place.fail("the template is too long");
    expression = {
        .kind = Kind::arithmetic, .place = place, .name = "+", .operands = {std::move(expression), std::move(part)}};
  };
  std::string text;
  for (std::string_view rest = whole; !rest.empty();) {
    const std::size_t end = rest.starts_with("${") ? rest.find('}') : std::string_view::npos;
    if (end == std::string_view::npos) {
      if (rest.starts_with("\\${")) rest.remove_prefix(1);
      text += rest.front();
      rest.remove_prefix(1);
      continue;
    }
    if (!text.empty()) append({.place = place, .literal = {std::exchange(text, {})}});
    append(jfrpath::parse_expression(rest.substr(2, end - 2)));
    rest.remove_prefix(end + 1);
  }
  if (!text.empty()) append({.place = place, .literal = {text}});
}

// After `len(path)` the result is `len` too, and after `groupBy(a, sum(b))` it is `sum(b)`.
void name_results(Expression& expression, const Operator& earlier) {
  const bool is_transform = operator_called(earlier).make == make_transform;
  if (is_transform && expression.bare_name() == earlier.name) expression.path[0].name = "value";
  if (expression.kind == Kind::call && earlier.name == "groupBy" && aggregate_called(expression.name)) {
    const std::string text(expression.place.text());
    expression = field_path(expression.place, expression.operands.empty() ? expression.name : text);
  }
  for (Expression& operand : expression.operands) name_results(operand, earlier);
}

bool is_named(const Argument& argument) {
  return argument.value.kind == Kind::comparison && argument.value.name == "=";
}

bool has_column(const Operator& select, const std::string& name) {
  return std::ranges::any_of(select.arguments, [&](const Argument& field) {
    return field.alias.empty() ? !field.value.path.empty() && field.value.path[0].name == name : field.alias == name;
  });
}

// `select(a) | sortBy(b)` sorts by the b that the rows had before.
void keep_for_sorting(Operator& select, const Operator& sort) {
  for (const Argument& key : sort.arguments) {
    const std::string name(key.value.bare_name());
    if (!name.empty() && !has_column(select, name)) select.arguments.push_back({key.value, "", true});
  }
}

// Given the last operator before it that made rows of its own, and the one just before it.
bool has_nothing_to_sort_by(const Operator& top, const Operator* maker, const Operator& previous) {
  if (top.name != "top" || top.arguments.size() != 1) return false;
  return previous.name == "sortBy" || (maker != nullptr && maker->name == "select" && !has_column(*maker, "value"));
}

// `sortBy(a) | head(5)` need not hold more than five rows.
bool absorb(Operator& sort, const Operator& end) {
  if (sort.name != "sortBy" || (end.name != "head" && end.name != "tail") || end.arguments.size() != 1 ||
      is_named(end.arguments[0]) || std::ranges::any_of(sort.arguments, &Argument::hidden))
    return false;
  const Expression count{.kind = Kind::comparison,
                         .place = end.place,
                         .name = "=",
                         .operands = {field_path(end.place, end.name), end.arguments[0].value}};
  sort.arguments.push_back({count, "", true});
  return true;
}

}  // namespace

void expand_shorthands(jfrpath::Query& query) {
  std::vector<Operator>& operators = query.operators;
  const bool is_whole_pool = query.selector.root == jfrpath::Root::constants && query.selector.path.empty() &&
                             !query.selector.types.alternatives.empty();
  if (is_whole_pool && !operators.empty() && operators[0].name == "crossref") operators[0].decorator = {query.selector};
  std::vector<Operator> expanded;
  expanded.reserve(operators.size());
  const Operator* maker = nullptr;
  for (Operator& next : operators) {
    for (Argument& argument : next.arguments) {
      if (next.name == "select" || next.name == "groupBy") expand_templates(argument.value);
      const bool aggregates_anew = next.name == "groupBy" && aggregate_called(argument.value.name);
      if (maker != nullptr && !aggregates_anew) name_results(argument.value, *maker);
    }
    if (!expanded.empty()) {
      Operator& previous = expanded.back();
      if (has_nothing_to_sort_by(next, maker, previous)) next.name = "head";
      if (previous.name == "select" && next.name == "sortBy") keep_for_sorting(previous, next);
      if (absorb(previous, next)) continue;
    }
    expanded.push_back(std::move(next));
    if (!operator_called(expanded.back()).keeps_rows) maker = &expanded.back();
  }
  operators = std::move(expanded);
}

}  // namespace jfr::query
