#include "jfr/value.hpp"

#include <array>
#include <limits>

#include "libjfr/encoding/big_endian.hpp"
#include "libjfr/model/field_reader.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr {
namespace {

constexpr std::int64_t billion = 1'000'000'000;
constexpr std::int64_t not_available = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t forever = std::numeric_limits<std::int64_t>::max();

// By TimeUnit, for ticks once they have been converted.
constexpr std::array<std::int64_t, 5> nanos_per_unit{1, 1, 1000, 1'000'000, billion};

Time split(std::int64_t count, std::int64_t nanos_each) {
  const std::int64_t per_second = billion / nanos_each;
  const std::int64_t rest = count % per_second;
  const std::int64_t borrowed = rest < 0 ? 1 : 0;
  return {count / per_second - borrowed, static_cast<std::int32_t>(rest * nanos_each + borrowed * billion)};
}

void skip_element(const Field& field, Cursor& cursor) {
  SkipEverything skip;
  if (field.pooled) return cursor.skip_varint();
  walk(field.type->plan, cursor, skip);
}

}  // namespace

Time Time::from_nanos(std::int64_t nanos) { return split(nanos, 1); }

Value::Value(const Chunk& chunk, const Type& type, Bytes bytes) : chunk_(&chunk), type_(&type), stored_(bytes) {
  if (type.kind == TypeKind::structure && !type.simple) {
    kind_ = Kind::structure;
    content_ = bytes;
  } else {
    Cursor cursor(bytes);
    decode(type, cursor);
  }
}

Value::Value(const Chunk& chunk, const Type& type, const Constant& constant)
    : chunk_(&chunk), stored_(constant.value()) {
  decode_constant(type, &constant);
}

void Value::skip(const Field& field, Cursor& cursor) {
  SkipEverything skip;
  if (field.array) {
    cursor = walk_array(field, cursor, skip, 0);
  } else {
    skip_element(field, cursor);
  }
}

Value Value::read_array(const Chunk& chunk, const Field& field, Cursor& cursor) {
  Value value(chunk, field);
  const std::uint8_t* begin = cursor.at();
  value.decode_array(field, cursor);
  value.stored_ = {begin, cursor.at()};
  return value;
}

void Value::decode_array(const Field& field, Cursor& cursor) {
  Cursor elements = cursor;
  skip(field, cursor);
  kind_ = Kind::array;
  field_ = &field;
  type_ = field.type;
  bits_ = elements.count();
  content_ = elements.rest();
}

void Value::decode_other(const Type& type, Cursor& cursor) {
  switch (type.kind) {
    case TypeKind::int8: return set_integer<std::int8_t>(cursor.byte());
    case TypeKind::int16: return set_integer<std::int16_t>(cursor.varint());
    case TypeKind::character:
      kind_ = Kind::character;
      bits_ = static_cast<char16_t>(cursor.varint());
      return;
    case TypeKind::float32:
      kind_ = Kind::real;
      bits_ = std::bit_cast<std::uint64_t, double>(
          std::bit_cast<float>(load_big_endian<std::uint32_t>(cursor.take(sizeof(float)).data())));
      return;
    case TypeKind::float64:
      kind_ = Kind::real;
      bits_ = load_big_endian<std::uint64_t>(cursor.take(sizeof(double)).data());
      return;
    default: break;
  }
  if (!type.simple) {
    SkipEverything skip;
    kind_ = Kind::structure;
    content_ = cursor.rest();
    return walk(type.plan, cursor, skip);
  }
  const Field& inner = type.fields.front();
  if (inner.array) return decode_array(inner, cursor);
  if (inner.pooled) return decode_constant(*inner.type, chunk_->find_constant(*inner.type, cursor.varint()));
  decode(*inner.type, cursor);
}

void Value::decode_string(Cursor& cursor) {
  StoredString string = cursor.string();
  // An entry of the string pool can itself be a key; a ring of those has no text.
  for (std::size_t hops = 0; string.encoding == StringEncoding::pooled; ++hops) {
    const Constant* entry = chunk_->find_constant(*type_, string.key);
    if (entry == nullptr || hops == limits::nesting) return;
    if (constant_ == nullptr) constant_ = entry;
    string = Cursor(entry->value()).string();
  }
  if (string.encoding == StringEncoding::null) return;
  kind_ = Kind::string;
  encoding_ = string.encoding;
  content_ = string.content;
}

void Value::decode_entry(const Type& type, const Constant& constant) {
  Cursor cursor(constant.value());
  decode(type, cursor);
}

std::optional<Time> Value::time() const {
  if (integer() == not_available) return std::nullopt;
  if (integer() == forever && field_->time_kind == TimeKind::timespan) return Time{forever, billion - 1};
  if (field_->time_unit == TimeUnit::ticks) return Time::from_nanos(*nanos());
  return split(integer(), nanos_per_unit[static_cast<std::size_t>(field_->time_unit)]);
}

std::optional<std::int64_t> Value::nanos() const {
  const std::int64_t count = integer();
  if (count == not_available) return std::nullopt;
  if (field_->time_unit == TimeUnit::ticks) {
    if (field_->time_kind == TimeKind::timestamp) return chunk_->header().timestamp_nanos(count);
    return count == forever ? forever : chunk_->header().timespan_nanos(count);
  }
  std::int64_t product = 0;
  if (__builtin_mul_overflow(count, nanos_per_unit[static_cast<std::size_t>(field_->time_unit)], &product)) {
    return count < 0 ? -forever : forever;
  }
  return product;
}

Value Value::get(const Field& field) const {
  Cursor cursor(content_);
  skip_fields({type_->fields.data(), &field}, cursor);
  const bool is_whole_entry =
      constant_ != nullptr && content_.data() == constant_->data && content_.size() == constant_->size;
  if (!field.array || !is_whole_entry || &field != &type_->fields.back()) return read(*chunk_, field, cursor);
  // A stack's frames, above all. Indexing has checked them and found their end.
  Value array(*chunk_, field);
  array.kind_ = Kind::array;
  array.type_ = field.type;
  array.stored_ = cursor.rest();
  array.bits_ = cursor.count();
  array.content_ = cursor.rest();
  return array;
}

Value Value::get(std::string_view name) const {
  const Field* found = kind_ == Kind::structure ? type_->field(name) : nullptr;
  return found == nullptr ? Value() : get(*found);
}

Value Value::at(std::size_t index) const {
  if (index >= size()) return {};
  Cursor cursor(content_);
  for (; index > 0; --index) skip_element(*field_, cursor);
  return read_element(*chunk_, *field_, cursor);
}

}  // namespace jfr
