// The operators that look at one row at a time.

#include "analysis/query/projection.hpp"
#include "filters/jfrpath/functions.hpp"

namespace jfr::query {
namespace {

class Select : public Operation {
 public:
  explicit Select(const std::vector<jfrpath::Argument>& fields)
      : projection_(fields, ""), hidden_(std::ranges::count(fields, true, &jfrpath::Argument::hidden)) {}

  Bound bind(const Binding& binding) const override {
    Bound bound;
    bound.result = projection_.bind(binding, bound.terms);
    for (Shape::Member& member : std::span(bound.result.members).last(hidden_)) member.hidden = true;
    return bound;
  }

  bool change(const Bound& bound, Datum& row, RowContext& context) const override {
    row = Datum::object(context.arena().make(Object{.members = projection_.members(bound.terms, row, context),
                                                    .hidden = hidden_,
                                                    .recording = context.recording_of(row)}));
    return true;
  }

 private:
  Projection projection_;
  std::size_t hidden_;
};

class Filter : public Operation {
 public:
  explicit Filter(Expression predicate) : predicate_(std::move(predicate)) {}

  Bound bind(const Binding& binding) const override {
    return {{bind_condition(predicate_, binding.row, binding.check)}, binding.row};
  }
  bool change(const Bound& bound, Datum& row, RowContext& context) const override {
    return bound.terms[0].holds(row, context.scratch);
  }

 private:
  Expression predicate_;
};

// A function of the language, whose result becomes the row.
class Transform : public Operation {
 public:
  Transform(Expression call, bool implied) : call_(std::move(call)), implied_(implied) {}

  Bound bind(const Binding& binding) const override {
    Expression call = call_;
    if (implied_ && binding.row.type != nullptr && binding.row.type->is_event) {
      if (call.name != "asDateTime") call.place.fail("name a field here, or end the path with one");
      call.operands.front() = field_path(call.place, "startTime");
    }
    Term term = bind_value(call, binding.row, binding.check);
    const Shape result = term.shape;
    return {{std::move(term)}, result};
  }

  bool change(const Bound& bound, Datum& row, RowContext& context) const override {
    row = bound.terms[0].value(row, context.scratch);
    return true;
  }

 private:
  Expression call_;
  bool implied_;
};

}  // namespace

std::unique_ptr<Operation> make_select(Arguments& arguments) {
  if (arguments.syntax().arguments.empty()) arguments.fail(arguments.syntax().place, "select needs a field");
  return std::make_unique<Select>(arguments.rest());
}

std::unique_ptr<Operation> make_filter(Arguments& arguments) {
  if (arguments.syntax().arguments.size() != 1) arguments.fail(arguments.syntax().place, "filter takes one predicate");
  return std::make_unique<Filter>(arguments.rest().front().value);
}

std::unique_ptr<Operation> make_transform(Arguments& arguments) {
  const jfrpath::Operator& syntax = arguments.syntax();
  const std::size_t wanted = jfrpath::find_function(syntax.name)->least;
  Expression call{.kind = Expression::Kind::call, .place = syntax.place, .name = syntax.name};
  if (auto path = arguments.named("path")) call.operands.push_back(std::move(*path));
  for (std::optional<Expression> next; call.operands.size() < wanted && (next = arguments.next());)
    call.operands.push_back(*next);
  const bool implied = call.operands.size() < wanted;
  if (implied) call.operands.insert(call.operands.begin(), arguments.implied());
  if (call.operands.size() < wanted) arguments.fail(syntax.place, "an argument is missing");
  if (syntax.name == "asDateTime") {
    if (auto format = arguments.take("format")) call.operands.push_back(std::move(*format));
  }
  return std::make_unique<Transform>(std::move(call), implied);
}

}  // namespace jfr::query
