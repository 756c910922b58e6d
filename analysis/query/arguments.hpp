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
  // All of them as they are, for operators that have no named arguments.
  std::vector<jfrpath::Argument> all();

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

// Binds an argument, which may be an implied one.
Term bind_argument(const Expression& argument, const Binding& binding);
Term bind_number(const Expression& argument, const Binding& binding);

std::unique_ptr<Operation> make_count(Arguments& arguments);
std::unique_ptr<Operation> make_statistics(Arguments& arguments);
std::unique_ptr<Operation> make_group_by(Arguments& arguments);
std::unique_ptr<Operation> make_top(Arguments& arguments);
std::unique_ptr<Operation> make_select(Arguments& arguments);
std::unique_ptr<Operation> make_filter(Arguments& arguments);
std::unique_ptr<Operation> make_transform(Arguments& arguments);
std::unique_ptr<Operation> make_join(Arguments& arguments);

}  // namespace jfr::query
