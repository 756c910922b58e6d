#pragma once

// A Codec for each type that a member can have. read() moves the cursor past the field; it returns false for null, and
// may then leave `out` alone. A codec may have a shortcut(), which is compiled in place, for one Slot::Storage.

#include <optional>
#include <vector>

#include "jfr/detail/binding.hpp"
#include "jfr/view.hpp"

namespace jfr {

// Selects the jfr_describe() and jfr_type_name() of one struct.
template <class Struct>
struct Tag {};

namespace detail {

template <class T>
struct Codec;

template <class T>
[[gnu::noinline]] const std::uint8_t* read_in_full(const Slot& slot, Cursor cursor, Scope& scope, T& out) {
  if (Codec<T>::read(slot, cursor, scope, out)) return cursor.at();
  if constexpr (requires { typename T::allocator_type; }) {
    out.clear();
  } else {
    out = T{};
  }
  return cursor.at();
}

// No function is given the cursor's address, so it stays in registers.
template <class T>
[[gnu::always_inline]] inline void read_member(const Slot& slot, Cursor& cursor, Scope& scope, T& out) {
  if constexpr (requires { Codec<T>::storage; }) {
    if (slot.storage == Codec<T>::storage) [[likely]]
      return Codec<T>::shortcut(slot, cursor, scope, out);
  }
  cursor = Cursor(read_in_full(slot, cursor, scope, out), cursor.at() + cursor.remaining());
}

// jfr_describe() is called with one of these two.
struct MemberList {
  template <std::size_t size, class T, class Owner>
  void add(const char (&field_name)[size], T Owner::* /*member*/) {
    members.push_back({{field_name, size - 1}, Codec<T>::shape()});
  }

  std::vector<Member> members;
};

template <class Struct>
struct MemberReader {
  template <class T, class Owner>
  [[gnu::always_inline]] void add(const char* /*field_name*/, T Owner::* member) {
    if (slot->seeks) cursor = Cursor(seek(*slot, start, cursor), cursor.at() + cursor.remaining());
    read_member(*slot++, cursor, scope, out.*member);
  }

  const Slot* slot;
  const std::uint8_t* start;
  Cursor cursor;
  Scope& scope;
  Struct& out;
};

template <class Struct>
[[gnu::flatten]] void read_struct(const Binding& binding, Cursor cursor, Scope& scope, Struct& out) {
  MemberReader<Struct> reader{binding.slots.data(), cursor.at(), cursor, scope, out};
  jfr_describe(Tag<Struct>{}, reader);
}

// Any type without a codec of its own is a struct that the user has described.
template <class Struct>
struct Codec {
  static const std::vector<Member>& members() {
    static_assert(
        requires(MemberList& list) { jfr_describe(Tag<Struct>{}, list); },
        "this type cannot be bound to a field; if it is a struct, describe it with JFR_STRUCT or JFR_EVENT");
    static const MemberList described = [] {
      MemberList list;
      jfr_describe(Tag<Struct>{}, list);
      return list;
    }();
    return described.members;
  }

  static CppType shape() { return {CppType::Kind::structure, 0, false, nullptr, members}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, Struct& out) {
    const Value value = slot.value(cursor, scope);
    if (!value.is_null()) read_struct(*slot.nested, value.cursor(), scope, out);
    return !value.is_null();
  }
};

template <class T, CppType::Kind kind>
struct ScalarCodec {
  static CppType shape() { return {kind, sizeof(T)}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, T& out) {
    return convert(slot.value(cursor, scope), scope, out);
  }
};

template <std::floating_point Number>
struct Codec<Number> : ScalarCodec<Number, CppType::Kind::real> {
  static constexpr auto storage = Slot::Storage::float64;
  static void shortcut(const Slot& /*slot*/, Cursor& cursor, Scope& /*scope*/, Number& out) {
    std::uint64_t big_endian = 0;
    std::memcpy(&big_endian, cursor.take(sizeof big_endian).data(), sizeof big_endian);
    out = static_cast<Number>(std::bit_cast<double>(__builtin_bswap64(big_endian)));
  }
};

template <>
struct Codec<char16_t> : ScalarCodec<char16_t, CppType::Kind::character> {};
template <>
struct Codec<Ticks> : ScalarCodec<Ticks, CppType::Kind::ticks> {};

template <class Count, class Period>
struct Codec<std::chrono::duration<Count, Period>>
    : ScalarCodec<std::chrono::duration<Count, Period>, CppType::Kind::timespan> {
  using Duration = std::chrono::duration<Count, Period>;
  static constexpr auto storage = Slot::Storage::ticks;
  static void shortcut(const Slot& slot, Cursor& cursor, Scope& scope, Duration& out) {
    const Cursor field = cursor;
    const std::uint64_t ticks = cursor.varint();
    if (Scope::is_ordinary(ticks)) {
      out = from_nanos<Duration>(scope.nanos(ticks));
    } else {
      read_in_full(slot, field, scope, out);
    }
  }
};

template <class Duration>
struct Codec<std::chrono::sys_time<Duration>> : ScalarCodec<std::chrono::sys_time<Duration>, CppType::Kind::timestamp> {
  static constexpr auto storage = Slot::Storage::ticks;
  static void shortcut(const Slot& slot, Cursor& cursor, Scope& scope, std::chrono::sys_time<Duration>& out) {
    const ChunkHeader& header = scope.chunk().header();
    const Cursor field = cursor;
    const std::uint64_t ticks = cursor.varint();
    const std::uint64_t elapsed = ticks - header.start_ticks;
    if (Scope::is_ordinary(ticks) && Scope::is_ordinary(elapsed)) {
      const std::uint64_t nanos = static_cast<std::uint64_t>(header.start_nanos) + scope.nanos(elapsed);
      out = std::chrono::sys_time<Duration>(from_nanos<Duration>(static_cast<std::int64_t>(nanos)));
    } else {
      read_in_full(slot, field, scope, out);
    }
  }
};

template <>
struct Codec<bool> : ScalarCodec<bool, CppType::Kind::boolean> {
  static constexpr auto storage = Slot::Storage::boolean;
  static void shortcut(const Slot& /*slot*/, Cursor& cursor, Scope& /*scope*/, bool& out) { out = cursor.byte() != 0; }
};

template <Integer Number>
struct Codec<Number> {
  static CppType shape() { return {CppType::Kind::integer, sizeof(Number)}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, Number& out) {
    const Value value = slot.value(cursor, scope);
    out = static_cast<Number>(value.integer());
    return !value.is_null();
  }

  static constexpr auto storage = Slot::Storage::varint;
  static void shortcut(const Slot& slot, Cursor& cursor, Scope& /*scope*/, Number& out) {
    const std::uint64_t raised = cursor.varint() << slot.unused_bits;
    out = slot.is_unsigned ? static_cast<Number>(raised >> slot.unused_bits)
                           : static_cast<Number>(static_cast<std::int64_t>(raised) >> slot.unused_bits);
  }
};

template <>
struct Codec<Key> {
  static CppType shape() { return {CppType::Kind::key}; }
  static bool read(const Slot& /*slot*/, Cursor& cursor, Scope& /*scope*/, Key& out) {
    out = {cursor.varint()};
    return true;
  }
};

template <OneOf<std::string_view, std::string> Text>
struct Codec<Text> : ScalarCodec<Text, CppType::Kind::text> {
  static constexpr auto storage = Slot::Storage::string;
  static void shortcut(const Slot& slot, Cursor& cursor, Scope& scope, Text& out) {
    out = scope.read_text(*slot.field, cursor);
  }
};

template <>
struct Codec<View> {
  static CppType shape() { return {CppType::Kind::anything}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, View& out) {
    out = View(slot.value(cursor, scope), scope);
    return !out.is_null();
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static CppType shape() {
    CppType shape = Codec<T>::shape();
    shape.optional = true;
    return shape;
  }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, std::optional<T>& out) {
    return slot.field != nullptr && Codec<T>::read(slot, cursor, scope, out ? *out : out.emplace());
  }
};

template <class T>
struct Codec<std::vector<T>> {
  static CppType shape() { return {CppType::Kind::array, 0, false, Codec<T>::shape}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, std::vector<T>& out) {
    const Value array = slot.value(cursor, scope);
    Cursor elements = array.cursor();
    descend(scope, cursor);
    out.resize(array.size());
    for (auto&& element : out) {
      if constexpr (std::same_as<T, bool>) {
        element = slot.element->value(elements, scope).boolean();
      } else {
        read_member(*slot.element, elements, scope, element);
      }
    }
    --scope.depth;
    return !array.is_null();
  }
};

}  // namespace detail
}  // namespace jfr
