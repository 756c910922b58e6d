#pragma once

// Runs a plan over a stored value. A visitor has either or both of these, and pays only for what it has:
//
//   void key(const Field& field, std::uint64_t key);
//   void string(const Field* field, const StoredString& string, Bytes stored);  // `stored` starts at the tag.
//
// A pooled string arrives as a string, with its key.

#include "jfr/cursor.hpp"
#include "jfr/limits.hpp"
#include "jfr/type.hpp"

namespace jfr {

struct SkipEverything {};

template <class Visitor>
concept VisitsKeys = requires(Visitor& visitor, const Field& field) { visitor.key(field, 0); };

template <class Visitor>
concept VisitsStrings = requires(Visitor& visitor, StoredString string) { visitor.string(nullptr, string, Bytes{}); };

template <class Visitor>
Cursor walk_array(const Field& field, Cursor cursor, Visitor& visitor, std::size_t depth);

template <class Visitor>
[[gnu::always_inline]] inline void walk_key(const Field& field, Cursor& cursor, Visitor& visitor) {
  if constexpr (VisitsKeys<Visitor>) {
    visitor.key(field, cursor.varint());
  } else {
    cursor.skip_varint();
  }
}

template <class Visitor>
[[gnu::always_inline]] inline void walk(const Plan& plan, Cursor& cursor, Visitor& visitor, std::size_t depth = 0) {
  using Then = Plan::Step::Then;
  for (const Plan::Step& step : plan.steps) {
    cursor.skip_varints(step.varints);
    if (step.then == Then::key) {
      walk_key(*step.field, cursor, visitor);
    } else if (step.then == Then::string) {
      const std::uint8_t* tag = cursor.at();
      [[maybe_unused]] const StoredString string = cursor.string();
      if constexpr (VisitsStrings<Visitor>) visitor.string(step.field, string, Bytes(tag, cursor.at()));
    } else if (step.then == Then::array) {
      // By value, so that the cursor can stay in registers.
      cursor = walk_array(*step.field, cursor, visitor, depth + 1);
    } else {
      cursor.take(step.bytes);
    }
  }
}

template <class Visitor>
Cursor walk_array(const Field& field, Cursor cursor, Visitor& visitor, std::size_t depth) {
  if (depth > limits::nesting) throw_decode_error(cursor.at(), "arrays are nested beyond the limit of 64 levels");
  std::uint64_t count = cursor.count();
  const Plan& element = field.type->plan;
  if (field.pooled) {
    for (; count > 0; --count) walk_key(field, cursor, visitor);
  } else if (element.steps.empty() || (element.only_varints && !VisitsKeys<Visitor>)) {
    cursor.skip_varints(count * element.varint_count);
  } else {
    for (; count > 0; --count) walk(element, cursor, visitor, depth);
  }
  return cursor;
}

// Walks the value at the start of `bytes`, and returns the bytes after it.
template <class Visitor>
[[gnu::always_inline]] inline Bytes walk(const Type& type, Bytes bytes, Visitor&& visitor) {
  Cursor cursor(bytes);
  walk(type.plan, cursor, visitor);
  return cursor.rest();
}

}  // namespace jfr
