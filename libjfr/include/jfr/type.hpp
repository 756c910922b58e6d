#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jfr/detail/plan.hpp"

namespace jfr {

// Everything here lives as long as the Metadata that declares it.

struct Type;

struct Annotation {
  std::string_view name;  // Of its type, such as jdk.jfr.Label.
  const Type* type = nullptr;
  std::span<const std::pair<std::string_view, std::string_view>> attributes;

  // The elements of an array member, or the one value of any other.
  std::vector<std::string_view> values(std::string_view member = "value") const;
};

struct Annotated {
  std::string_view name;
  std::vector<Annotation> annotations;

  const Annotation* annotation(std::string_view type_name) const;
  // The first value of that annotation, or nothing.
  std::string_view annotation_value(std::string_view type_name) const;
};

enum class TimeKind : std::uint8_t { none, timestamp, timespan };
enum class TimeUnit : std::uint8_t { ticks, nanoseconds, microseconds, milliseconds, seconds };

struct Field : Annotated {
  const Type* type = nullptr;
  std::size_t index = 0;  // Among its owner's fields.
  bool pooled = false;    // Stored as a key into its type's constant pool.
  bool array = false;
  bool is_varint = false;  // One integer or key.
  bool is_unsigned = false;
  TimeKind time_kind = TimeKind::none;
  TimeUnit time_unit = TimeUnit::nanoseconds;
};

struct Setting : Annotated {
  const Type* type = nullptr;
  std::string_view default_value;
};

enum class TypeKind : std::uint8_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  character,
  float32,
  float64,
  string,
  structure
};

struct Type : Annotated {
  std::uint64_t id = 0;   // Means nothing outside its chunk.
  std::size_t index = 0;  // In Metadata::types(), for tables with a row per type.
  TypeKind kind = TypeKind::structure;
  bool is_event = false;
  bool simple = false;      // Has one field, and stands for that field's value.
  std::string modern_name;  // See modern_type_name().
  std::string_view super_type;
  std::vector<Field> fields;
  std::vector<Setting> settings;
  Plan plan;

  // Null if absent.
  const Field* field(std::string_view field_name) const;
  // An event's eventThread or else its sampledThread or thread; null if it has none.
  const Field* thread_field() const;
  // Outermost first.
  std::vector<std::string_view> categories() const;
};

}  // namespace jfr
