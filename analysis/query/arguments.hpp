#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/query/operation.hpp"

namespace jfr::query {

using jfrpath::Expression;

// Hands an operator its arguments, by name or by position. Mistakes throw QueryError, with the operator's usage.
class Arguments {
 public:
  Arguments(const jfrpath::Operator& syntax, std::string_view usage);

  const jfrpath::Operator& syntax() const { return syntax_; }

  std::optional<Expression> named(std::string_view name);
  // `name=a,b,c`
  std::vector<Expression> named_list(std::string_view name);
  std::optional<Expression> next();
  // By name, or else by position.
  std::optional<Expression> take(std::string_view name);
  Expression require(std::string_view name);
  // By name, or if `positional` by position too.
  bool truth(std::string_view name, bool positional = false);
  // The one of `choices` that it names, with or without quotes; else the first.
  std::string_view choice(std::string_view name, std::initializer_list<std::string_view> choices);
  // Those that have not been taken, as they are. Unless `comparisons_too`, `a=b` is left for a named argument.
  std::vector<jfrpath::Argument> rest(bool comparisons_too = true);

  // Stands for a path that was left out: the row itself, or its `value`.
  Expression implied() const { return {.kind = Expression::Kind::path, .place = syntax_.place}; }
  Expression implied_field(const std::string& name) const;

  [[noreturn]] void fail(const jfrpath::Place& place, std::string_view cause) const;
  // Refuses what nobody has taken.
  void finish() const;

 private:
  std::string_view name_at(std::size_t index) const;

  const jfrpath::Operator& syntax_;
  std::string_view usage_;
  std::vector<bool> taken_;
  std::vector<std::string> names_;
};

// A name, with or without quotes.
std::string_view word_of(const Expression& expression);
// A path of one field.
Expression field_path(const jfrpath::Place& place, const std::string& name);
// Null in rows that lack the field.
Term bind_optional(const std::string& name, const Shape& row);

// Binds an argument, which may be an implied one.
Term bind_argument(const Expression& argument, const Binding& binding);
Term bind_number(const Expression& argument, const Binding& binding);

std::unique_ptr<Operation> make_time_range(Arguments& arguments);
std::unique_ptr<Operation> make_statistics(Arguments& arguments);
std::unique_ptr<Operation> make_group_by(Arguments& arguments);
std::unique_ptr<Operation> make_top(Arguments& arguments);
std::unique_ptr<Operation> make_sort(Arguments& arguments);
std::unique_ptr<Operation> make_head_or_tail(Arguments& arguments);
std::unique_ptr<Operation> make_distinct(Arguments& arguments);
std::unique_ptr<Operation> make_latest(Arguments& arguments);
std::unique_ptr<Operation> make_share(Arguments& arguments);
std::unique_ptr<Operation> make_call_tree(Arguments& arguments);
std::unique_ptr<Operation> make_cross_reference(Arguments& arguments);
std::unique_ptr<Operation> make_select(Arguments& arguments);
std::unique_ptr<Operation> make_filter(Arguments& arguments);
std::unique_ptr<Operation> make_transform(Arguments& arguments);
std::unique_ptr<Operation> make_join(Arguments& arguments);

}  // namespace jfr::query
