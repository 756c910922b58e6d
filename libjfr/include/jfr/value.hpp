#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "jfr/detail/chunk.hpp"

namespace jfr {

// A time since the epoch, or a length of time. Recordings hold some that do not fit 64 bits of nanoseconds.
struct Time {
  std::int64_t seconds = 0;
  std::int32_t nanos = 0;  // From 0 to 999,999,999, also where `seconds` is negative.

  static Time from_nanos(std::int64_t nanos);
  bool operator==(const Time&) const = default;
};

// A view of one stored value, decoded no further than asked. Keys are resolved on the way, a key without an entry is
// null, and a simple type stands for its field. It lives as long as its chunk. Damage throws DecodeError.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, character, real, string, structure, array };

  Value() = default;
  // A value of `type` at the start of `bytes`: an event, if they are a record's payload.
  Value(const Chunk& chunk, const Type& type, Bytes bytes);
  Value(const Chunk& chunk, const Type& type, const Constant& constant);

  // Reads a field, or one element of an array field, and moves the cursor past it.
  static Value read(const Chunk& chunk, const Field& field, Cursor& cursor) {
    return field.array ? read_array(chunk, field, cursor) : read_element(chunk, field, cursor);
  }
  static Value read_element(const Chunk& chunk, const Field& field, Cursor& cursor) {
    return read_element(chunk, field, cursor, chunk);
  }
  // `constants` has the chunk's find_constant(), perhaps with a cache.
  template <class Constants>
  static Value read_element(const Chunk& chunk, const Field& field, Cursor& cursor, Constants& constants);
  static void skip(const Field& field, Cursor& cursor);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  const Chunk& chunk() const { return *chunk_; }
  // Of an array, the type of its elements. Null only for a value that is absent.
  const Type* type() const { return type_; }
  // The field that this was read from; null for an event or a constant.
  const Field* field() const { return field_; }
  // The first pool entry on the way to the value; null if it is stored inline.
  const Constant* constant() const { return constant_; }
  // The bytes that the field takes in its owner: only a key, if it is pooled.
  Bytes stored() const { return stored_; }

  // Each of these is for one kind.
  bool boolean() const { return bits_ != 0; }
  // Also a character's UTF-16 unit. An unsigned long of 2^63 or more comes out negative.
  std::int64_t integer() const { return static_cast<std::int64_t>(bits_); }
  double real() const { return std::bit_cast<double>(bits_); }
  StoredString string() const { return {encoding_, content_}; }
  // Valid UTF-8, in the chunk or in `scratch`. Empty for any kind but a string.
  std::string_view text(std::string& scratch) const {
    return kind_ == Kind::string ? string().text(scratch) : std::string_view{};
  }

  bool is_unsigned() const { return field_ != nullptr && field_->is_unsigned; }
  TimeKind time_kind() const {
    return kind_ == Kind::integer && field_ != nullptr ? field_->time_kind : TimeKind::none;
  }
  // For timestamps and timespans; nothing stands for "not available". nanos() saturates, and "forever" is the maximum.
  std::optional<Time> time() const;
  std::optional<std::int64_t> nanos() const;

  // Of a struct, one of its type's fields. By name, the result is null where there is none.
  Value get(const Field& field) const;
  Value get(std::string_view name) const;
  template <class Visit>
  void for_each_field(Visit visit) const {
    Cursor cursor(content_);
    for (const Field& member : type_->fields) visit(member, read(*chunk_, member, cursor));
  }

  // Of an array. at() takes time in proportion to the index, and is null past the end.
  std::size_t size() const { return kind_ == Kind::array ? bits_ : 0; }
  Value at(std::size_t index) const;
  template <class Visit>
  void for_each_element(Visit visit, std::size_t limit = SIZE_MAX) const {
    Cursor cursor(content_);
    for (limit = std::min(limit, size()); limit > 0; --limit) visit(read_element(*chunk_, *field_, cursor));
  }

  // Where a struct's fields or an array's elements start, for read() and read_element().
  Cursor cursor() const { return Cursor(content_); }

 private:
  Value(const Chunk& chunk, const Field& field) : chunk_(&chunk), field_(&field) {}

  static Value read_array(const Chunk& chunk, const Field& field, Cursor& cursor);
  void decode(const Type& type, Cursor& cursor);
  template <class Signed>
  void set_integer(std::uint64_t bits) {
    kind_ = Kind::integer;
    bits_ = is_unsigned() ? static_cast<std::make_unsigned_t<Signed>>(bits)
                          : static_cast<std::uint64_t>(static_cast<std::int64_t>(static_cast<Signed>(bits)));
  }
  void decode_other(const Type& type, Cursor& cursor);
  void decode_array(const Field& field, Cursor& cursor);
  void decode_string(Cursor& cursor);
  void decode_constant(const Type& type, const Constant* constant);
  void decode_entry(const Type& type, const Constant& constant);

  const Chunk* chunk_ = nullptr;
  const Field* field_ = nullptr;
  const Type* type_ = nullptr;
  const Constant* constant_ = nullptr;
  Bytes stored_;
  Bytes content_;
  std::uint64_t bits_ = 0;
  Kind kind_ = Kind::null;
  StringEncoding encoding_ = StringEncoding::null;
};

[[gnu::always_inline]] inline void Value::decode(const Type& type, Cursor& cursor) {
  type_ = &type;
  if (type.kind == TypeKind::int64) {
    set_integer<std::int64_t>(cursor.varint());
  } else if (type.kind == TypeKind::int32) {
    set_integer<std::int32_t>(cursor.varint());
  } else if (type.kind == TypeKind::boolean) {
    kind_ = Kind::boolean;
    bits_ = cursor.byte();
  } else if (type.kind == TypeKind::string) {
    decode_string(cursor);
  } else {
    decode_other(type, cursor);
  }
}

[[gnu::always_inline]] inline void Value::decode_constant(const Type& type, const Constant* constant) {
  type_ = &type;
  if (constant == nullptr) return;
  if (constant_ == nullptr) constant_ = constant;
  if (type.kind == TypeKind::structure && !type.simple) {
    kind_ = Kind::structure;
    content_ = constant->value();
  } else {
    decode_entry(type, *constant);
  }
}

template <class Constants>
[[gnu::always_inline]] inline Value Value::read_element(const Chunk& chunk, const Field& field, Cursor& cursor,
                                                        Constants& constants) {
  Value value(chunk, field);
  const std::uint8_t* begin = cursor.at();
  if (field.pooled) {
    value.decode_constant(*field.type, constants.find_constant(*field.type, cursor.varint()));
  } else {
    value.decode(*field.type, cursor);
  }
  value.stored_ = {begin, cursor.at()};
  return value;
}

}  // namespace jfr
