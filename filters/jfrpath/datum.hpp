#pragma once

#include <compare>
#include <span>
#include <string_view>

#include "filters/jfrpath/arena.hpp"
#include "filters/jfrpath/literals.hpp"
#include "jfr/value.hpp"

namespace jfr::jfrpath {

struct Object;

// What an expression gives: a small view of something in a chunk or an arena, which must outlive it.
class Datum {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, real, text, list, object, stored };

  Datum() = default;
  static Datum boolean(bool value) { return {Kind::boolean, Unit::none, value, 0}; }
  static Datum integer(Integer value, Unit unit = Unit::none) {
    return {Kind::integer, unit, static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)};
  }
  // Not-a-number is null.
  static Datum real(double value, Unit unit = Unit::none, bool single = false) {
    return value != value ? Datum() : Datum(Kind::real, unit, std::bit_cast<std::uint64_t>(value), single);
  }
  static Datum text(std::string_view value) { return {Kind::text, value.data(), value.size()}; }
  static Datum list(std::span<const Datum> value) { return {Kind::list, value.data(), value.size()}; }
  static Datum object(const Object* value) { return {Kind::object, value, 0}; }
  static Datum stored(const Value* value) { return {Kind::stored, value, 0}; }
  static Datum of(const Literal& literal);
  // Only structs and arrays stay stored, and point to `value`. Times have their unit anyway.
  static Datum of(const Value& value, Unit unit, Arena& arena);

  Kind kind() const { return kind_; }
  Unit unit() const { return unit_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_number() const { return kind_ == Kind::integer || kind_ == Kind::real; }
  bool is_scalar() const { return kind_ < Kind::list; }
  bool is_array() const {
    return kind_ == Kind::list || (kind_ == Kind::stored && stored().kind() == Value::Kind::array);
  }
  // Anything but null, false and zero.
  bool is_true() const { return kind_ == Kind::boolean || is_number() ? number() != 0 : !is_null(); }

  // Each of these is for one kind.
  bool boolean() const { return bits_ != 0; }
  Integer integer() const { return static_cast<Integer>(static_cast<unsigned __int128>(extra_) << 64 | bits_); }
  double number() const { return kind_ == Kind::real ? std::bit_cast<double>(bits_) : as_double(integer()); }
  bool is_single_precision() const { return kind_ == Kind::real && extra_ != 0; }
  std::string_view text() const { return {static_cast<const char*>(pointer_), extra_}; }
  std::span<const Datum> list() const { return {static_cast<const Datum*>(pointer_), extra_}; }
  const Object& object() const { return *static_cast<const Object*>(pointer_); }
  const Value& stored() const { return *static_cast<const Value*>(pointer_); }
  std::size_t array_size() const { return kind_ == Kind::list ? extra_ : stored().size(); }

 private:
  Datum(Kind kind, Unit unit, std::uint64_t bits, std::uint64_t extra)
      : bits_(bits), extra_(extra), kind_(kind), unit_(unit) {}
  Datum(Kind kind, const void* pointer, std::uint64_t extra) : pointer_(pointer), extra_(extra), kind_(kind) {}

  // The conversion from 128 bits is a slow library call.
  static double as_double(Integer value) {
    const auto narrow = static_cast<std::int64_t>(value);
    return narrow == value ? static_cast<double>(narrow) : static_cast<double>(value);
  }

  union {
    std::uint64_t bits_ = 0;
    const void* pointer_;
  };
  std::uint64_t extra_ = 0;
  Kind kind_ = Kind::null;
  Unit unit_ = Unit::none;
};

struct Member {
  std::string_view name;
  Datum value;
};

// Named values: a row that an operator made, or a struct that has left its chunk.
struct Object {
  std::span<const Member> members;
  std::size_t hidden = 0;  // So many of the last members can be named, but are not shown.
  Datum base;              // The row that the members were added to.

  // Of a struct that has left its chunk. Its members may be only those that the query names.
  std::string_view json;
  std::string_view label;
  std::string_view display_name;  // Empty if it is the label.

  std::size_t recording = 0;  // Of a row that has left its chunk: which of a query's recordings it is from.

  std::span<const Member> shown() const { return members.first(members.size() - hidden); }
  // Null if there is none, here or in a base that is an object.
  const Datum* find(std::string_view name) const;
};

// Copies the members, but not what they refer to.
Datum make_object(std::span<const Member> members, Arena& arena, Object rest = {});
inline Datum make_object(std::initializer_list<Member> members, Arena& arena, const Object& rest = {}) {
  return make_object(std::span(members.begin(), members.size()), arena, rest);
}

// Numbers compare by value, also with text that spells one. Null, and kinds that do not go together, are unordered.
std::partial_ordering compare(const Datum& left, const Datum& right);

// Calls `visit` for each element until it returns true, and says whether it did. Stored elements stay stored.
template <class Visit>
bool any_element(const Datum& array, Arena& arena, Visit visit) {
  if (array.kind() == Datum::Kind::list) return std::ranges::any_of(array.list(), visit);
  const Value& stored = array.stored();
  Cursor cursor = stored.cursor();
  for (std::size_t left = stored.size(); left > 0; --left) {
    const auto* element =
        new (arena.allocate<Value>()) Value(Value::read_element(stored.chunk(), *stored.field(), cursor));
    if (visit(Datum::stored(element))) return true;
  }
  return false;
}

// Decodes a stored scalar, and leaves anything else as it is.
inline Datum decoded(const Datum& datum, Unit unit, Arena& arena) {
  return datum.kind() == Datum::Kind::stored ? Datum::of(datum.stored(), unit, arena) : datum;
}

// Visits the decoded elements of an array, or else the datum itself.
template <class Visit>
void for_each_item(const Datum& datum, Arena& arena, Visit visit) {
  if (!datum.is_array()) return visit(datum);
  const Unit unit = datum.kind() == Datum::Kind::stored ? unit_of(*datum.stored().field()) : Unit::none;
  any_element(datum, arena, [&](const Datum& element) {
    visit(decoded(element, unit, arena));
    return false;
  });
}

}  // namespace jfr::jfrpath
