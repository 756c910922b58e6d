#pragma once

// Templates turn a struct into a CppType, and into code that reads its members one after the other. Matching the shape
// with a chunk's type gives a Binding, which tells that code where each member's field is and how it is stored.

#include <span>
#include <string_view>
#include <vector>

#include "jfr/detail/scope.hpp"
#include "jfr/value.hpp"

namespace jfr::detail {

struct Slot;
struct Member;

// What a member's C++ type asks of a field.
struct CppType {
  enum class Kind : std::uint8_t {
    boolean,
    integer,
    character,
    real,
    text,
    timestamp,
    timespan,
    ticks,
    key,
    anything,
    structure,
    array
  };

  Kind kind = Kind::anything;
  std::size_t size = 0;  // Of a number.
  bool optional = false;
  // Functions, because structs can refer to each other in a ring.
  CppType (*element)() = nullptr;
  const std::vector<Member>& (*members)() = nullptr;
};

struct Member {
  std::string_view field_name;
  CppType shape;
};

struct Binding {
  std::vector<Slot> slots;  // One for each member.
};

// How one member, or each element of an array member, is read.
struct Slot {
  // How the field is stored, where that allows a shorter way than through a Value.
  enum class Storage : std::uint8_t { other, varint, ticks, key, boolean, float64, string, array };

  const Field* field = nullptr;    // Null if an optional member's is absent.
  std::span<const Field> skipped;  // To get here from the previous slot's field or, if `rewinds`, from the start.
  bool rewinds = false;
  bool seeks = false;  // Either of those.
  Storage storage = Storage::other;
  bool is_unsigned = false;
  std::uint8_t unused_bits = 0;  // Of a varint's 64, by its declared type.
  bool is_element = false;
  bool is_last = false;  // Nobody needs to know where the field ends.
  const Slot* element = nullptr;
  const Binding* nested = nullptr;

  Value value(Cursor& cursor, Scope& scope) const;
};

// The start of the slot's field, in the struct that starts at `start`.
const std::uint8_t* seek(const Slot& slot, const std::uint8_t* start, Cursor cursor);

// Throws if vectors are nested so deeply that the constants must form a ring.
void descend(Scope& scope, const Cursor& cursor);

}  // namespace jfr::detail
