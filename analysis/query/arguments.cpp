#include "analysis/query/arguments.hpp"

#include <fmt/format.h>

#include "filters/selection/suggestions.hpp"

namespace jfr::query {

Arguments::Arguments(const jfrpath::Operator& syntax, std::string_view usage)
    : syntax_(syntax), usage_(usage), taken_(syntax.arguments.size()) {}

std::string_view Arguments::name_at(std::size_t index) const {
  const Expression& value = syntax_.arguments[index].value;
  return value.kind == Expression::Kind::comparison && value.name == "=" ? value.operands[0].bare_name()
                                                                         : std::string_view();
}

std::optional<Expression> Arguments::named(std::string_view name) {
  names_.emplace_back(name);
  for (std::size_t index = 0; index < taken_.size(); ++index) {
    if (name_at(index) != name || !syntax_.arguments[index].alias.empty()) continue;
    taken_[index] = true;
    return syntax_.arguments[index].value.operands[1];
  }
  return std::nullopt;
}

std::vector<Expression> Arguments::named_list(std::string_view name) {
  std::optional<Expression> first = named(name);
  if (!first) fail(syntax_.place, fmt::format("{} needs {}=", syntax_.name, name));
  std::vector<Expression> list{std::move(*first)};
  std::size_t index = 0;
  while (name_at(index) != name) ++index;
  for (++index; index < taken_.size() && name_at(index).empty(); ++index) {
    taken_[index] = true;
    list.push_back(syntax_.arguments[index].value);
  }
  return list;
}

std::optional<Expression> Arguments::next() {
  for (std::size_t index = 0; index < taken_.size(); ++index) {
    if (taken_[index] || !name_at(index).empty()) continue;
    taken_[index] = true;
    return syntax_.arguments[index].value;
  }
  return std::nullopt;
}

std::optional<Expression> Arguments::take(std::string_view name) {
  std::optional<Expression> value = named(name);
  return value ? value : next();
}

Expression Arguments::require(std::string_view name) {
  std::optional<Expression> value = take(name);
  if (!value) fail(syntax_.place, fmt::format("{} needs its argument {}", syntax_.name, name));
  return std::move(*value);
}

bool Arguments::truth(std::string_view name, bool positional) {
  const std::optional<Expression> given = positional ? take(name) : named(name);
  if (!given) return false;
  const bool* value = std::get_if<bool>(&given->literal.value);
  if (value == nullptr) fail(given->place, "expected true or false");
  return *value;
}

std::string_view Arguments::choice(std::string_view name, std::initializer_list<std::string_view> choices) {
  const std::optional<Expression> given = named(name);
  const auto* found = given ? std::ranges::find(choices, word_of(*given)) : choices.begin();
  if (found == choices.end()) fail(given->place, fmt::format("expected {}", fmt::join(choices, " or ")));
  return *found;
}

std::vector<jfrpath::Argument> Arguments::rest(bool comparisons_too) {
  std::vector<jfrpath::Argument> rest;
  for (std::size_t index = 0; index < taken_.size(); ++index) {
    const jfrpath::Argument& argument = syntax_.arguments[index];
    if (taken_[index] || (!comparisons_too && !name_at(index).empty() && argument.alias.empty())) continue;
    taken_[index] = true;
    rest.push_back(argument);
  }
  return rest;
}

Expression Arguments::implied_field(const std::string& name) const { return field_path(syntax_.place, name); }

void Arguments::fail(const jfrpath::Place& place, std::string_view cause) const {
  place.fail(fmt::format("{}{} Usage: {}({})", cause, cause.ends_with('?') ? "" : ".", syntax_.name, usage_));
}

void Arguments::finish() const {
  for (std::size_t index = 0; index < taken_.size(); ++index) {
    const auto& [value, alias, hidden] = syntax_.arguments[index];
    if (!alias.empty() && syntax_.name != "select" && syntax_.name != "groupBy")
      fail(value.place, "only select and groupBy take `as`");
    if (taken_[index]) continue;
    const std::string_view name = name_at(index);
    if (name.empty() || std::ranges::count(names_, name) > 0) fail(value.place, "this argument is one too many");
    fail(value.operands[0].place, fmt::format("there is no argument {}{}", name, filters::suggestion(name, names_)));
  }
}

std::string_view word_of(const Expression& expression) {
  const auto* quoted = std::get_if<std::string>(&expression.literal.value);
  return quoted != nullptr ? *quoted : expression.bare_name();
}

Expression field_path(const jfrpath::Place& place, const std::string& name) {
  return {.kind = Expression::Kind::path, .place = place, .path = {{.place = place, .name = name}}};
}

Term bind_optional(const std::string& name, const Shape& row) {
  jfrpath::NameCheck ignored;
  return bind_value(field_path({std::make_shared<std::string>()}, name), row, ignored);
}

Term bind_argument(const Expression& argument, const Binding& binding) {
  if (argument.kind != Expression::Kind::path || !argument.path.empty())
    return bind_value(argument, binding.row, binding.check);
  const Shape& row = binding.row;
  if (row.kind != Shape::Kind::unknown && row.member("value") == nullptr)
    return bind_value(argument, row, binding.check);
  const jfrpath::Step value{.place = argument.place, .name = "value"};
  return bind_path({&value, 1}, row, binding.check);
}

Term bind_number(const Expression& argument, const Binding& binding) {
  Term term = bind_argument(argument, binding);
  require_number(argument.place, term.shape, binding.check);
  return term;
}

}  // namespace jfr::query
