#pragma once

// A Codec for each type that a member can have. read() moves the cursor past the field; it returns false for null, and
// may then leave `out` alone.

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
[[gnu::always_inline]] inline void read_or_reset(const Slot& slot, Cursor& cursor, Scope& scope, T& out) {
  if (Codec<T>::read(slot, cursor, scope, out)) return;
  if constexpr (requires { typename T::allocator_type; }) {
    out.clear();
  } else {
    out = T{};
  }
}

template <class T>
const std::uint8_t* read_member(const Slot& slot, Cursor cursor, Scope& scope, void* member) {
  read_or_reset(slot, cursor, scope, *static_cast<T*>(member));
  return cursor.at();
}

// The second argument of jfr_describe().
template <class Struct>
class MemberList {
 public:
  template <std::size_t size, class T, class Owner>
  void add(const char (&field_name)[size], T Owner::* member) {
    const auto offset = reinterpret_cast<const char*>(&(specimen_.*member)) - reinterpret_cast<const char*>(&specimen_);
    members.push_back({{field_name, size - 1}, static_cast<std::size_t>(offset), Codec<T>::shape(), read_member<T>});
  }

  std::vector<Member> members;

 private:
  Struct specimen_{};
};

// Any type without a codec of its own is a struct that the user has described.
template <class Struct>
struct Codec {
  static const std::vector<Member>& members() {
    static_assert(
        requires(MemberList<Struct>& list) { jfr_describe(Tag<Struct>{}, list); },
        "this type cannot be bound to a field; if it is a struct, describe it with JFR_STRUCT or JFR_EVENT");
    static const std::vector<Member> described = [] {
      MemberList<Struct> list;
      jfr_describe(Tag<Struct>{}, list);
      return std::move(list.members);
    }();
    return described;
  }

  static Shape shape() { return {Shape::Kind::structure, 0, false, nullptr, members}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, Struct& out) {
    const Value value = slot.value(cursor, scope);
    if (!value.is_null()) read_members(*slot.nested, value.cursor(), scope, &out);
    return !value.is_null();
  }
};

template <class T, Shape::Kind kind>
struct ScalarCodec {
  static Shape shape() { return {kind, sizeof(T)}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, T& out) {
    return convert(slot.value(cursor, scope), scope, out);
  }
};

template <std::floating_point Number>
struct Codec<Number> : ScalarCodec<Number, Shape::Kind::real> {};
template <>
struct Codec<char16_t> : ScalarCodec<char16_t, Shape::Kind::character> {};
template <>
struct Codec<Ticks> : ScalarCodec<Ticks, Shape::Kind::ticks> {};
template <class Count, class Period>
struct Codec<std::chrono::duration<Count, Period>>
    : ScalarCodec<std::chrono::duration<Count, Period>, Shape::Kind::timespan> {};
template <class Duration>
struct Codec<std::chrono::sys_time<Duration>> : ScalarCodec<std::chrono::sys_time<Duration>, Shape::Kind::timestamp> {};

template <>
struct Codec<bool> : ScalarCodec<bool, Shape::Kind::boolean> {
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, bool& out) {
    if (slot.storage != Slot::Storage::boolean) return ScalarCodec::read(slot, cursor, scope, out);
    out = cursor.byte() != 0;
    return true;
  }
};

template <Integer Number>
struct Codec<Number> {
  static Shape shape() { return {Shape::Kind::integer, sizeof(Number)}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, Number& out) {
    if (slot.storage == Slot::Storage::varint) [[likely]] {
      const std::uint64_t raised = cursor.varint() << slot.unused_bits;
      out = slot.field->is_unsigned ? static_cast<Number>(raised >> slot.unused_bits)
                                    : static_cast<Number>(static_cast<std::int64_t>(raised) >> slot.unused_bits);
      return true;
    }
    const Value value = slot.value(cursor, scope);
    out = static_cast<Number>(value.integer());
    return !value.is_null();
  }
};

template <>
struct Codec<Key> {
  static Shape shape() { return {Shape::Kind::key}; }
  static bool read(const Slot& /*slot*/, Cursor& cursor, Scope& /*scope*/, Key& out) {
    out = {cursor.varint()};
    return true;
  }
};

template <OneOf<std::string_view, std::string> Text>
struct Codec<Text> : ScalarCodec<Text, Shape::Kind::text> {};

template <>
struct Codec<View> {
  static Shape shape() { return {Shape::Kind::anything}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, View& out) {
    out = View(slot.value(cursor, scope), scope);
    return !out.is_null();
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static Shape shape() {
    Shape shape = Codec<T>::shape();
    shape.optional = true;
    return shape;
  }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, std::optional<T>& out) {
    return slot.field != nullptr && Codec<T>::read(slot, cursor, scope, out ? *out : out.emplace());
  }
};

template <class T>
struct Codec<std::vector<T>> {
  static Shape shape() { return {Shape::Kind::array, 0, false, Codec<T>::shape}; }
  static bool read(const Slot& slot, Cursor& cursor, Scope& scope, std::vector<T>& out) {
    const Value array = slot.value(cursor, scope);
    Cursor elements = array.cursor();
    descend(scope, cursor);
    out.resize(array.size());
    for (auto&& element : out) {
      if constexpr (std::same_as<T, bool>) {
        element = slot.element->value(elements, scope).boolean();
      } else {
        read_or_reset(*slot.element, elements, scope, element);
      }
    }
    --scope.depth;
    return !array.is_null();
  }
};

}  // namespace detail
}  // namespace jfr
