#pragma once

// Runs a plan over a stored value. A visitor has either or both of these, and pays only for what it has:
//
//   void key(const Field& field, std::uint64_t key);
//   void string(const Field* field, const StoredString& string, Bytes stored);  // `stored` starts at the tag.
//
// One that has `key` may also have this, which then gets the keys of long arrays undecoded:
//
//   void stored_key(const Field& field, Bytes varint);
//
// A pooled string arrives as a string, with its key. The keys of an array's elements arrive in no set order.

#include "jfr/detail/cursor.hpp"
#include "jfr/limits.hpp"
#include "jfr/type.hpp"
#include "libjfr/encoding/varint_runs.hpp"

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

// Stack frames, above all. Finding where many varints start in one sweep is three times as fast as reading one after
// the other, where each address waits for the previous load.
template <class Visitor>
void walk_keys_among_varints(const Plan& element, std::uint64_t count, Cursor& cursor, Visitor& visitor) {
  VarintOffsets offsets;
  const std::size_t stride = element.varint_count;
  while (count > 0) {
    const std::size_t elements = count * stride <= most_located_varints ? count : most_located_varints / stride;
    const std::size_t varints = elements * stride;
    locate_varints(cursor.rest(), varints, offsets);
    const Bytes run = cursor.take(offsets[varints]);
    std::size_t column = 0;
    for (const Plan::Step& step : element.steps) {
      column += step.varints;
      if (step.then != Plan::Step::Then::key) continue;
      const Field& field = *step.field;
      for (std::size_t index = column++; index < varints; index += stride) {
        const Bytes stored(&run[offsets[index]], run.data() + offsets[index + 1]);
        if constexpr (requires { visitor.stored_key(field, stored); })
          visitor.stored_key(field, stored);
        else
          visitor.key(field, Cursor(stored).varint());
      }
    }
    count -= elements;
  }
}

template <class Visitor>
Cursor walk_array(const Field& field, Cursor cursor, Visitor& visitor, std::size_t depth) {
  if (depth > limits::nesting) throw_decode_error(cursor.at(), "arrays are nested beyond the limit of 64 levels");
  std::uint64_t count = cursor.count();
  const Plan& element = field.type->plan;
  if (field.pooled) {
    for (; count > 0; --count) walk_key(field, cursor, visitor);
  } else if (element.steps.empty()) {
    // Nothing in the file would bound their number.
    if (count > 0) throw_decode_error(cursor.at(), "an array has elements that take no bytes");
  } else if (element.only_varints && !VisitsKeys<Visitor>) {
    cursor.skip_varints(count * element.varint_count);
  } else if (element.only_varints && element.varint_count <= most_located_varints) {
    if constexpr (VisitsKeys<Visitor>) walk_keys_among_varints(element, count, cursor, visitor);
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
