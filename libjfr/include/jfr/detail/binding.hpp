#pragma once

// Templates turn a struct into a Shape when the program is built. Matching that with a chunk's type gives a Binding:
// the members in the order in which their fields are stored, each with the function that reads it.

#include <span>
#include <string_view>
#include <vector>

#include "jfr/detail/scope.hpp"
#include "jfr/value.hpp"

namespace jfr::detail {

struct Slot;
struct Member;

// Returns the address after the field.
using ReadMember = const std::uint8_t* (*)(const Slot& slot, Cursor cursor, Scope& scope, void* member);

// What a member's C++ type asks of a field.
struct Shape {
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
  Shape (*element)() = nullptr;
  const std::vector<Member>& (*members)() = nullptr;
};

struct Member {
  std::string_view field_name;
  std::size_t offset = 0;
  Shape shape;
  ReadMember read = nullptr;
};

struct Binding {
  std::vector<Slot> slots;
};

// How one member, or each element of an array member, is read.
struct Slot {
  // How the field is stored, where that allows a shorter way than through a Value.
  enum class Storage : std::uint8_t { other, varint, key, boolean, array };

  ReadMember read = nullptr;
  std::size_t offset = 0;
  std::span<const Field> skipped;  // Between the previous slot's field and this one's.
  const Field* field = nullptr;    // Null if an optional member's is absent.
  Storage storage = Storage::other;
  std::uint8_t unused_bits = 0;  // Of a varint's 64, by its declared type.
  bool is_optional = false;
  bool is_element = false;
  bool repeats_field = false;  // The previous slot reads the same one.
  bool is_last = false;        // Nobody needs to know where the field ends.
  const Slot* element = nullptr;
  const Binding* nested = nullptr;

  Value value(Cursor& cursor, const Scope& scope) const {
    return is_element ? Value::read_element(scope.chunk(), *field, cursor) : Value::read(scope.chunk(), *field, cursor);
  }
};

void read_members(const Binding& binding, Cursor cursor, Scope& scope, void* object);

// Throws if vectors are nested so deeply that the constants must form a ring.
void descend(Scope& scope, const Cursor& cursor);

}  // namespace jfr::detail
