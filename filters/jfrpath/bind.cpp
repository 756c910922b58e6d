// Turns expressions into terms.

#include <fmt/format.h>
#include <re2/re2.h>

#include "filters/jfrpath/functions.hpp"
#include "filters/jfrpath/time_functions.hpp"
#include "filters/selection/suggestions.hpp"

namespace jfr::jfrpath {
namespace {

using Kind = Expression::Kind;
using Question = NameCheck::Question;

const Shape truth{.kind = Shape::Kind::boolean};

bool is_null(const Expression& expression) {
  return expression.kind == Kind::literal && expression.literal.value.index() == 0;
}

Term constant(const Literal& literal) {
  Term term{.literal = std::make_shared<const Literal>(literal)};
  term.constant = Datum::of(*term.literal);
  term.shape = Shape::of(std::span(&term.constant, 1));
  return term;
}

Term with_operand(Term term, Term operand) {
  term.operands.push_back(std::move(operand));
  return term;
}

const std::string& text_literal(const Expression& expression, std::string_view cause) {
  const auto* text = std::get_if<std::string>(&expression.literal.value);
  if (text == nullptr) expression.place.fail(cause);
  return *text;
}

std::shared_ptr<const RE2> compile(const Expression& pattern, bool ignore_case) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(!ignore_case);
  // So that `.*secret.*` matches text of several lines.
  options.set_dot_nl(true);
  auto compiled =
      std::make_shared<const RE2>(text_literal(pattern, "expected a regular expression in quotes"), options);
  if (!compiled->ok()) pattern.place.fail("the regular expression is wrong: " + compiled->error());
  return compiled;
}

const Function& function_called(const Expression& call) {
  const Place name{call.place.source, call.place.offset, call.name.size()};
  const Function* function = find_function(call.name);
  if (function == nullptr) {
    std::vector<std::string> names;
    for (const Function& known : functions()) {
      if (known.name.size() > 1) names.emplace_back(known.name);
    }
    name.fail(fmt::format("there is no function {}{}", call.name, filters::suggestion(call.name, names)));
  }
  if (call.operands.size() < function->least || call.operands.size() > function->most) {
    const std::string range = function->least == function->most ? "" : fmt::format(" to {}", function->most);
    call.place.fail(
        fmt::format("{} takes {}{} argument{}", call.name, function->least, range, function->most > 1 ? "s" : ""));
  }
  return *function;
}

class Binder {
 public:
  Binder(const Shape& row, NameCheck& check) : row_(row), check_(check) {}

  Term value(const Expression& expression) const {
    switch (expression.kind) {
      case Kind::literal: return constant(expression.literal);
      case Kind::variable: expression.place.fail("variables have values only in the shell and in scripts");
      case Kind::path:
        return expression.quantifier == Quantifier::any ? bind_path(expression.path, row_, check_)
                                                        : condition(expression);
      case Kind::call:
      case Kind::arithmetic: return call(expression);
      case Kind::comparison: return comparison(expression);
      case Kind::conjunction: return logic(Term::Kind::conjunction, expression);
      case Kind::disjunction: return logic(Term::Kind::disjunction, expression);
      case Kind::negation: break;
    }
    return logic(Term::Kind::negation, expression);
  }

  // A path on its own asks whether its values are true, or pass the predicates that end it.
  Term condition(const Expression& expression) const {
    if (expression.kind != Kind::path) return value(expression);
    const std::span<const Step> path = expression.path;
    std::size_t end = path.size();
    while (end > 0 && path[end - 1].kind == Step::Kind::predicate) --end;
    Term result = test(expression, Term::Check::truth, bind_path(path.first(end), row_, check_));
    if (end == path.size()) return result;
    const Shape element = result.operands.front().shape.element();
    Term all{.kind = Term::Kind::conjunction};
    for (const Step& step : path.subspan(end))
      all.operands.push_back(bind_condition(step.predicate.front(), element, check_));
    result.check = Term::Check::predicate;
    return with_operand(std::move(result), std::move(all));
  }

 private:
  static Term test(const Expression& expression, Term::Check check, Term subject) {
    return with_operand({.kind = Term::Kind::test,
                         .shape = truth,
                         .check = check,
                         .quantifier = expression.quantifier,
                         .same_for_all_rows = true},
                        std::move(subject));
  }

  Term logic(Term::Kind kind, const Expression& expression) const {
    Term term{.kind = kind, .shape = truth};
    for (const Expression& operand : expression.operands) term.operands.push_back(condition(operand));
    return term;
  }

  Term pattern_test(const Expression& expression, bool whole_match) const {
    const bool ignore_case = expression.operands.size() > 2;
    const auto* const cause = R"(the only flag is "i", which ignores letter case)";
    if (ignore_case && text_literal(expression.operands[2], cause) != "i") expression.operands[2].place.fail(cause);
    Term term = test(expression, Term::Check::pattern, value(expression.operands[0]));
    term.pattern = compile(expression.operands[1], ignore_case);
    term.whole_match = whole_match;
    return term;
  }

  void add_argument(Term& term, const Expression& argument, bool compared) const {
    Term bound = compared && argument.kind == Kind::literal
                     ? constant(comparable(argument, term.operands.front().shape))
                     : value(argument);
    term.same_for_all_rows &= bound.kind == Term::Kind::constant;
    term.operands.push_back(std::move(bound));
  }

  // A literal as the kind of number that it is compared with. `duration>"fast"` and `bytes>10ms` are mistakes.
  Literal comparable(const Expression& literal, const Shape& other) const {
    if (other.kind == Shape::Kind::absent) return literal.literal;
    std::optional<Literal> result = literal.literal;
    if (const auto* text = std::get_if<std::string>(&literal.literal.value);
        text != nullptr && other.kind == Shape::Kind::number) {
      const auto time = other.unit == Unit::timestamp ? parse_time(*text) : std::nullopt;
      result = time ? Literal{Integer{*time}, Unit::timestamp} : parse_number(*text);
    }
    if (result && (result->unit == other.unit || result->unit == Unit::none || other.unit == Unit::none)) {
      check_.fits(literal.place, Question::kind);
      return *result;
    }
    const char* kind = "a number of another kind";
    if (other.unit == Unit::timestamp) kind = "a time, such as 2025-01-31T09:30:00Z";
    if (other.unit == Unit::timespan) kind = "a length of time, such as 10ms";
    if (other.unit == Unit::bytes) kind = "a size, such as 4KiB";
    check_.misfits(literal.place, fmt::format("this is compared with {}", other.unit == Unit::none ? "a number" : kind),
                   {}, Question::kind);
    return {};
  }

  Term comparison(const Expression& expression) const {
    const std::string& sign = expression.name;
    if (sign == "~") return pattern_test(expression, true);
    const bool mirrored = expression.operands[0].kind == Kind::literal;
    const Expression& other = expression.operands[mirrored ? 0 : 1];
    Term subject = value(expression.operands[mirrored ? 1 : 0]);
    if (is_null(other) && (sign == "=" || sign == "!=")) return null_test(expression, std::move(subject));
    Term term = test(expression, Term::Check::order, std::move(subject));
    term.if_unlike = sign == "!=";
    term.if_equal = sign.back() == '=' && !term.if_unlike;
    term.if_less = term.if_unlike || sign.front() == (mirrored ? '>' : '<');
    term.if_greater = term.if_unlike || sign.front() == (mirrored ? '<' : '>');
    add_argument(term, other, true);
    return term;
  }

  // Every value that is there passes the check. So "some are null" is "not all are there", and so on.
  static Term null_test(const Expression& expression, Term subject) {
    Term there = with_operand(test(expression, Term::Check::predicate, std::move(subject)), constant({true}));
    if (expression.name == "!=") return there;
    there.quantifier = expression.quantifier == Quantifier::all ? Quantifier::none : Quantifier::all;
    if (expression.quantifier != Quantifier::any) return there;
    return with_operand({.kind = Term::Kind::negation, .shape = truth}, std::move(there));
  }

  Term call(const Expression& expression) const {
    const Function& function = function_called(expression);
    if (function.apply == nullptr) return pattern_test(expression, false);
    const Expression& first = expression.operands.front();
    if (function.name == "exists" && expression.quantifier != Quantifier::any) {
      return with_operand(test(expression, Term::Check::predicate, value(first)), constant({true}));
    }
    Term term = test(expression, Term::Check::function, value(first));
    const bool compares = function.name == "between" ||
                          (function.takes == Function::Takes::test && function.needs == Shape::Kind::number);
    for (const Expression& argument : std::span(expression.operands).subspan(1)) {
      if (function.name == "truncate") check_time_unit(argument);
      if (function.name == "asDateTime") check_time_format(argument);
      add_argument(term, argument, compares);
    }
    term.function = &function;
    const Shape& subject = term.operands.front().shape;
    if (function.needs == Shape::Kind::number) require_number(first.place, subject, check_);
    if (function.takes == Function::Takes::test || expression.quantifier != Quantifier::any) return term;
    term.kind = Term::Kind::call;
    term.shape = {.kind = function.gives, .array = subject.array && function.takes == Function::Takes::each};
    if (function.name == "truncate") term.shape.unit = subject.unit;
    return term;
  }

  const Shape& row_;
  NameCheck& check_;
};

}  // namespace

Term bind_value(const Expression& expression, const Shape& row, NameCheck& check) {
  return Binder(row, check).value(expression);
}

Term bind_condition(const Expression& expression, const Shape& row, NameCheck& check) {
  return Binder(row, check).condition(expression);
}

void require_number(const Place& place, const Shape& shape, NameCheck& check) {
  if (shape.kind == Shape::Kind::number || shape.kind == Shape::Kind::unknown) return check.fits(place, Question::kind);
  if (shape.kind == Shape::Kind::absent) return;
  check.misfits(place,
                shape.kind == Shape::Kind::structure ? "a number is needed here; name a field" : "this is not a number",
                {}, Question::kind);
}

}  // namespace jfr::jfrpath
