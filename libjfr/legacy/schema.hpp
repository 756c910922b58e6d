#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "libjfr/legacy/reader.hpp"

// What the metadata record of a format 0.9 chunk says. All text points into the chunk.
namespace jfr::legacy {

// Numbered as in the file.
enum class DataType : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, utf8, utf16, structure };

// The content types that are units. Any other names a constant pool.
enum class Unit : std::uint64_t {
  none,
  bytes,
  epoch_millis,
  millis,
  nanos,
  ticks,
  address,
  fraction = 11,
  clock_ticks = 1ULL << 32,  // Of an event's start. No field in a file has it.
};

inline constexpr std::uint32_t thread_content = 7;
inline constexpr std::uint32_t stack_trace_content = 9;
inline constexpr std::uint32_t event_id_limit = 1 << 20;

struct Struct;

struct Field {
  std::string_view name;
  std::string_view label;
  std::string_view description;
  std::string_view relation;    // A URI that fields with related values share.
  std::uint8_t transition = 0;  // Of a thread: 1 if work came from it, 2 if it went there.
  DataType type = DataType::boolean;
  bool is_list = false;
  std::uint32_t content = 0;
  const Struct* structure = nullptr;
  std::size_t offset = 0;  // In its struct, if that has a width.

  bool is_integer() const { return type >= DataType::i8 && type <= DataType::u64; }
};

struct Struct {
  std::vector<Field> fields;
  std::size_t width = 0;  // In bytes, if all fields are single numbers.
};

struct EventType {
  std::uint32_t id = 0;
  std::string_view producer;  // A URI.
  std::string_view path;
  std::string_view label;
  std::string_view description;
  bool has_start = false;
  bool has_thread = false;
  bool has_stack_trace = false;
  const Struct* structure = nullptr;

  // Of the times and keys that come before the struct.
  std::size_t leading_bytes() const {
    return 8 + (has_start ? 8 : 0) + (has_thread ? 4 : 0) + (has_stack_trace ? 8 : 0);
  }
};

struct ContentType {
  std::uint32_t id = 0;
  std::string_view name;
  std::string_view label;
  DataType key_type = DataType::u64;
  const Struct* structure = nullptr;
};

struct Schema {
  // Refuses structs that nest too deeply or take no bytes, so that the work on a value is bounded by its size.
  explicit Schema(Reader metadata);

  const std::uint8_t* position;
  std::deque<Struct> structs;
  std::vector<EventType> events;
  std::vector<ContentType> contents;
  std::int64_t start_millis = 0;
  std::int64_t end_millis = 0;
  std::int64_t start_ticks = 0;
  std::int64_t ticks_per_second = 0;
  const std::uint8_t* last_checkpoint = nullptr;  // Where its offset is stored.
  std::string_view locale;
  std::int32_t gmt_offset_millis = 0;
};

// A chunk's records, and the payload of the metadata record that follows them.
struct ChunkParts {
  static constexpr std::size_t header_size = 16;

  explicit ChunkParts(Bytes chunk);

  Bytes records;
  Bytes metadata;
};

// Signed types are sign-extended.
std::uint64_t read_integer(Reader& in, DataType type);
// Never sign-extended, because the keys of one pool come in signed and unsigned fields.
std::uint64_t read_key(Reader& in, DataType type);

void skip(Reader& in, const Field& field);
void skip(Reader& in, const Struct& structure);

// A reader at the named field of the value that `in` is at, if the struct has that field and it is no list.
struct FieldValue {
  const Field& field;
  Reader in;
};
std::optional<FieldValue> find_value(Reader in, const Struct& structure, std::string_view name);

}  // namespace jfr::legacy
