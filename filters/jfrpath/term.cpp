#include "filters/jfrpath/term.hpp"

#include <re2/re2.h>

#include "filters/jfrpath/functions.hpp"
#include "filters/jfrpath/label.hpp"
#include "filters/jfrpath/moves.hpp"

namespace jfr::jfrpath {
namespace {

// Most paths are one field of a stored row. Not following those move by move saves a third of a typical query.
const Value* owner_of_only_field(const Term& term, const Datum& row) {
  if (term.moves.size() != 1 || term.moves.front().kind != Move::Kind::field || term.moves.front().field == nullptr)
    return nullptr;
  return row.kind() == Datum::Kind::stored && row.stored().kind() == Value::Kind::structure ? &row.stored() : nullptr;
}

// Looks among a test's values for one that passes its check; for `all:`, for one that fails.
class Search {
 public:
  Search(const Term& test, const Datum& row, Scratch& scratch) : test_(test), row_(row), scratch_(scratch) {}

  bool holds() const {
    const Term& subject = test_.operands.front();
    if (subject.shape.kind == Shape::Kind::number && !subject.shape.array) {
      const Datum number = subject.value(row_, scratch_);
      return (!number.is_null() && passes(number)) != (test_.quantifier == Quantifier::none);
    }
    const bool found =
        subject.kind == Term::Kind::path ? finds(subject.moves, row_) : finds({}, subject.value(row_, scratch_));
    return found == (test_.quantifier == Quantifier::any);
  }

 private:
  bool finds(std::span<const Move> moves, const Datum& from) const {
    if (from.is_array() && (moves.empty() || fans_out(moves.front(), from))) {
      return any_element(from, scratch_.arena, [&](const Datum& element) { return finds(moves, element); });
    }
    if (moves.empty() || from.is_null()) {
      const Datum value = decoded(from, test_.operands.front().shape.unit, scratch_.arena);
      return (!value.is_null() && passes(value)) != (test_.quantifier == Quantifier::all);
    }
    const Datum next = take(moves.front(), from, scratch_);
    const Constant* constant = next.kind() == Datum::Kind::stored ? next.stored().constant() : nullptr;
    if (constant == nullptr || !test_.same_for_all_rows) return finds(moves.subspan(1), next);
    const std::pair<const void*, const Constant*> key{moves.data(), constant};
    if (const auto known = scratch_.verdicts.find(key); known != scratch_.verdicts.end()) return known->second;
    const bool found = finds(moves.subspan(1), next);
    scratch_.verdicts.emplace(key, found);
    return found;
  }

  bool passes(const Datum& value) const {
    switch (test_.check) {
      case Term::Check::truth: return value.is_true();
      case Term::Check::predicate: return test_.operands[1].holds(value, scratch_);
      case Term::Check::order: return in_order(value);
      case Term::Check::function: return call(*test_.function, value, test_.operands, row_, scratch_).is_true();
      case Term::Check::pattern: break;
    }
    const std::string_view text = label(value, scratch_.arena);
    return test_.pattern->Match({text.data(), text.size()}, 0, text.size(),
                                test_.whole_match ? RE2::ANCHOR_BOTH : RE2::UNANCHORED, nullptr, 0);
  }

  bool in_order(const Datum& value) const {
    const Term& right = test_.operands[1];
    if (value.kind() == Datum::Kind::integer && right.constant.kind() == Datum::Kind::integer) {
      return accepts(value.integer() <=> right.constant.integer());
    }
    const Datum other = right.kind == Term::Kind::constant ? right.constant : right.value(row_, scratch_);
    if (other.is_null()) return false;
    // So that a method can be copied from a table.
    if (!value.is_scalar() && other.kind() == Datum::Kind::text && other.text().ends_with(')'))
      return accepts(display_name(value, scratch_.arena) <=> other.text());
    return accepts(compare(as_scalar(value, scratch_.arena), as_scalar(other, scratch_.arena)));
  }

  bool accepts(std::partial_ordering order) const {
    if (order == 0) return test_.if_equal;
    if (order < 0) return test_.if_less;
    return order > 0 ? test_.if_greater : test_.if_unlike;
  }

  const Term& test_;
  const Datum& row_;
  Scratch& scratch_;
};

[[gnu::noinline]] Datum decoded_list(std::span<const Datum> list, Unit unit, Arena& arena) {
  const std::span<Datum> items = arena.array<Datum>(list.size());
  std::ranges::transform(list, items.begin(), [&](const Datum& item) { return decoded(item, unit, arena); });
  return Datum::list(items);
}

}  // namespace

Datum Term::value(const Datum& row, Scratch& scratch) const {
  if (const Value* owner = owner_of_only_field(*this, row)) {
    return Datum::of(*new (scratch.arena.allocate<Value>()) Value(owner->get(*moves.front().field)), shape.unit,
                     scratch.arena);
  }
  if (kind == Kind::path) {
    const Datum found = follow(moves, row, scratch);
    if (found.kind() == Datum::Kind::list) return decoded_list(found.list(), shape.unit, scratch.arena);
    return decoded(found, shape.unit, scratch.arena);
  }
  if (kind == Kind::constant) return constant;
  if (kind == Kind::call) return call(*function, operands.front().value(row, scratch), operands, row, scratch);
  return Datum::boolean(holds(row, scratch));
}

bool Term::holds(const Datum& row, Scratch& scratch) const {
  const auto operand_holds = [&](const Term& operand) { return operand.holds(row, scratch); };
  if (kind == Kind::conjunction) return std::ranges::all_of(operands, operand_holds);
  if (kind == Kind::disjunction) return std::ranges::any_of(operands, operand_holds);
  if (kind == Kind::negation) return !operand_holds(operands.front());
  const Arena::Mark mark = scratch.arena.mark();
  const bool result = kind == Kind::test ? Search(*this, row, scratch).holds() : value(row, scratch).is_true();
  scratch.arena.rewind(mark);
  return result;
}

void Term::for_each_stored(const Value& row, Scratch& scratch, absl::FunctionRef<void(const Value&)> visit) const {
  const Arena::Mark mark = scratch.arena.mark();
  const Datum found = follow(moves, Datum::stored(&row), scratch);
  for (const Datum& item : found.kind() == Datum::Kind::list ? found.list() : std::span(&found, 1)) {
    if (item.kind() == Datum::Kind::stored && !item.stored().is_null()) visit(item.stored());
  }
  scratch.arena.rewind(mark);
}

}  // namespace jfr::jfrpath
