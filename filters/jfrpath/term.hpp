#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <memory>
#include <vector>

#include "filters/jfrpath/name_check.hpp"
#include "filters/jfrpath/shape.hpp"

namespace re2 {
class RE2;
}

namespace jfr::jfrpath {

struct Function;
struct Term;

// What evaluating needs to write. One serves one thread, and the values of one chunk.
struct Scratch {
  Arena arena;
  std::string_view recording;  // Its name. Where that is not known, an event goes by its file.
  // What a test made of a constant, by the move that led to the constant.
  absl::flat_hash_map<std::pair<const void*, const Constant*>, bool> verdicts;
};

// A step of a path, bound to a shape.
struct Move {
  enum class Kind : std::uint8_t { field, derived, index, slice, filter };

  Kind kind = Kind::field;
  Derived derived = Derived::none;
  const Field* field = nullptr;  // Null unless the owner is stored and has it; an object's member goes by name.
  const Field* other = nullptr;  // For endTime: the duration.
  bool may_name_itself = false;  // Where the shape is unknown: as `value` does, and a simple type's field.
  std::string name;
  std::size_t first = 0;
  std::size_t last = 0;
  std::vector<Term> filter;
};

// An expression bound to the shape of its rows. It never changes, so threads can share it. It points into the
// metadata that it was bound to.
struct Term {
  enum class Kind : std::uint8_t { constant, path, call, test, conjunction, disjunction, negation };
  // What a test asks of each value of its first operand.
  enum class Check : std::uint8_t { truth, order, pattern, function, predicate };

  // Decoded, and valid until the arena is rewound. A path through an array gives a list.
  Datum value(const Datum& row, Scratch& scratch) const;
  // Leaves the arena as it was.
  bool holds(const Datum& row, Scratch& scratch) const;
  bool holds(const Value& row, Scratch& scratch) const { return holds(Datum::stored(&row), scratch); }
  // Of a path: the stored values that it selects, except for null ones. Leaves the arena as it was.
  void for_each_stored(const Value& row, Scratch& scratch, absl::FunctionRef<void(const Value&)> visit) const;

  // Whether a path names a field that the type does not have.
  bool absent() const { return shape.kind == Shape::Kind::absent; }

  Kind kind = Kind::constant;
  Shape shape;
  Datum constant;
  std::shared_ptr<const Literal> literal;  // Holds the constant's text.
  std::vector<Move> moves;
  bool through_array = false;
  std::vector<Term> operands;
  const Function* function = nullptr;

  Check check = Check::truth;
  Quantifier quantifier = Quantifier::any;
  bool if_less = false, if_equal = false, if_greater = false, if_unlike = false;
  bool whole_match = false;
  bool same_for_all_rows = false;  // The check, that is: then its verdict on a constant can be kept.
  std::shared_ptr<const re2::RE2> pattern;
};

// A mistake that no type could put right throws QueryError at once. Others are noted in `check`.
Term bind_value(const Expression& expression, const Shape& row, NameCheck& check);
Term bind_condition(const Expression& expression, const Shape& row, NameCheck& check);
// A path of predicates alone holds for the rows that pass them all.
Term bind_path(std::span<const Step> path, const Shape& row, NameCheck& check);

void require_number(const Place& place, const Shape& shape, NameCheck& check);

// Where a path goes on inside a constant, as `eventThread/javaName` does: that step, and the constant's type.
struct Crossing {
  const Step* step = nullptr;
  const Type* pool = nullptr;
};
Crossing first_crossing(std::span<const Step> path, const Type& row);

// A stored struct's field, declared or derived, by name. Null if there is none.
Datum field_by_name(const Value& owner, std::string_view name, Scratch& scratch);

}  // namespace jfr::jfrpath
