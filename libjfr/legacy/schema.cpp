#include "libjfr/legacy/schema.hpp"

#include <array>
#include <utility>

namespace jfr::legacy {
namespace {

constexpr int max_nesting = 16;
constexpr std::size_t max_fields_in_value = 4096;
constexpr std::size_t max_fields_in_schema = 1 << 18;

constexpr std::uint8_t stored_list = 13;
constexpr std::uint8_t stored_struct = 14;
constexpr std::uint8_t stored_struct_list = 15;

std::size_t width_of(DataType number) {
  constexpr std::array<std::uint8_t, 11> widths{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return widths[static_cast<std::size_t>(number)];
}

void measure(Struct& structure) {
  std::size_t width = 0;
  for (Field& field : structure.fields) {
    if (field.is_list || field.type >= DataType::utf8) return;
    field.offset = std::exchange(width, width + width_of(field.type));
  }
  structure.width = width;
}

// One producer's part of the schema. Its structs refer to one another by index, forward too.
class ProducerParser {
 public:
  ProducerParser(Reader& in, Schema& schema) : in_(in), schema_(schema), first_struct_(schema.structs.size()) {}

  void parse() {
    in_.number<std::uint32_t>();  // Its id, name and description have no place in today's format.
    in_.utf8();
    in_.utf8();
    uri_ = in_.utf8();
    for (auto count = in_.count(); count > 0; --count) relations_.push_back(in_.utf8());
    for (auto count = in_.count(); count > 0; --count) {
      Struct& structure = schema_.structs.emplace_back();
      for (auto fields = in_.count(); fields > 0; --fields) structure.fields.push_back(field());
      measure(structure);
    }
    link_structs();
    for (auto count = in_.count(); count > 0; --count) schema_.events.push_back(event_type());
    for (auto count = in_.count(); count > 0; --count) schema_.contents.push_back(content_type());
  }

 private:
  Field field() {
    Field field{.name = in_.utf8(), .label = in_.utf8(), .description = in_.utf8()};
    field.transition = in_.number<std::uint8_t>();
    const auto stored = in_.number<std::uint8_t>();
    field.content = in_.number<std::uint32_t>();
    const auto index = in_.number<std::uint32_t>();
    in_.number<std::uint32_t>();

    field.is_list = stored == stored_list || stored == stored_struct_list;
    if (stored == stored_struct || stored == stored_struct_list) {
      field.type = DataType::structure;
      links_.push_back(index);
    } else {
      field.type = scalar_type(field.is_list ? index : stored);
      if (!field.is_list && index > 0 && index <= relations_.size()) field.relation = relations_[index - 1];
    }
    return field;
  }

  void link_structs() {
    auto link = links_.begin();
    for (std::size_t index = first_struct_; index < schema_.structs.size(); ++index) {
      for (Field& field : schema_.structs[index].fields) {
        if (field.type == DataType::structure) field.structure = struct_at(*link++);
      }
    }
  }

  EventType event_type() {
    EventType type{.id = in_.number<std::uint32_t>(), .producer = uri_};
    if (type.id <= Record::checkpoint || type.id >= event_id_limit) fail("an event type's id is out of range");
    type.label = in_.utf8();
    type.description = in_.utf8();
    type.path = in_.utf8();
    const Bytes flags = in_.take(4);
    type.has_start = flags[0] != 0;
    type.has_thread = flags[1] != 0;
    type.has_stack_trace = flags[2] != 0;
    type.structure = struct_at(in_.number<std::uint32_t>());
    in_.number<std::uint32_t>();
    return type;
  }

  ContentType content_type() {
    ContentType type{.id = in_.number<std::uint32_t>(), .name = in_.utf8(), .label = in_.utf8()};
    type.key_type = scalar_type(in_.number<std::uint8_t>());
    if (type.key_type > DataType::u64) fail("a constant pool's keys are not integers");
    type.structure = struct_at(in_.number<std::uint32_t>());
    return type;
  }

  DataType scalar_type(std::uint32_t stored) const {
    if (stored > static_cast<std::uint32_t>(DataType::utf16)) fail("a field has an unknown data type");
    return static_cast<DataType>(stored);
  }

  const Struct* struct_at(std::uint32_t index) const {
    if (index >= schema_.structs.size() - first_struct_) fail("the metadata refers to a struct that it lacks");
    return &schema_.structs[first_struct_ + index];
  }

  [[noreturn]] void fail(const char* cause) const { throw_decode_error(in_.position(), cause); }

  Reader& in_;
  Schema& schema_;
  std::size_t first_struct_;
  std::string_view uri_;
  std::vector<std::string_view> relations_;
  std::vector<std::uint32_t> links_;  // The struct index of each field that has one, in order.
};

// Counts nested fields as often as they are used.
std::size_t count_fields(const Struct& structure, int depth, const std::uint8_t* at) {
  if (depth > max_nesting) throw_decode_error(at, "structs nest deeper than the limit of 16");
  if (depth > 0 && structure.fields.empty()) throw_decode_error(at, "a struct has no fields");
  std::size_t count = 0;
  for (const Field& field : structure.fields) {
    count += 1 + (field.structure != nullptr ? count_fields(*field.structure, depth + 1, at) : 0);
    if (count > max_fields_in_value) throw_decode_error(at, "a type has more fields than the limit of 4,096");
  }
  return count;
}

void check_size(const Schema& schema) {
  std::size_t total = 0;
  const auto add = [&](const Struct& structure, int depth) {
    total += 1 + count_fields(structure, depth, schema.position);
    if (total > max_fields_in_schema) {
      throw_decode_error(schema.position, "the metadata has more fields than the limit of 262,144");
    }
  };
  for (const EventType& type : schema.events) add(*type.structure, 0);
  for (const ContentType& type : schema.contents) add(*type.structure, 1);
}

void skip_item(Reader& in, const Field& field) {
  switch (field.type) {
    case DataType::utf8: in.utf8(); break;
    case DataType::utf16: in.take(std::size_t{in.count()} * 2); break;
    case DataType::structure: skip(in, *field.structure); break;
    default: in.take(width_of(field.type));
  }
}

}  // namespace

Schema::Schema(Reader metadata) : position(metadata.position()) {
  for (auto count = metadata.count(); count > 0; --count) ProducerParser(metadata, *this).parse();
  check_size(*this);
  start_millis = metadata.number<std::int64_t>();
  end_millis = metadata.number<std::int64_t>();
  start_ticks = metadata.number<std::int64_t>();
  ticks_per_second = metadata.number<std::int64_t>();
  if (ticks_per_second <= 0) throw_decode_error(metadata.position() - 8, "the clock's rate is not positive");
  last_checkpoint = metadata.take(sizeof(std::int64_t)).data();
  if (metadata.rest().empty()) return;  // async-profiler stops here.
  locale = metadata.utf8();
  gmt_offset_millis = metadata.number<std::int32_t>();
}

ChunkParts::ChunkParts(Bytes chunk) {
  Reader header(chunk);
  header.take(header_size - sizeof(std::uint64_t));
  const auto offset = header.number<std::uint64_t>();
  const char* const no_metadata = "the header does not lead to metadata";
  if (offset < header_size || offset >= chunk.size()) throw_decode_error(chunk.data(), no_metadata);
  Reader tail(chunk.subspan(offset));
  const Record record = read_record(tail);
  if (record.type != Record::metadata) throw_decode_error(&chunk[offset], no_metadata);
  records = chunk.subspan(header_size, offset - header_size);
  metadata = record.payload.rest();
}

std::uint64_t read_integer(Reader& in, DataType type) {
  switch (type) {
    case DataType::boolean:
    case DataType::u8: return in.number<std::uint8_t>();
    case DataType::i8: return (std::uint64_t{in.number<std::uint8_t>()} ^ 0x80) - 0x80;
    case DataType::i16: return in.number<std::int16_t>();
    case DataType::u16: return in.number<std::uint16_t>();
    case DataType::i32: return in.number<std::int32_t>();
    case DataType::u32: return in.number<std::uint32_t>();
    case DataType::i64:
    case DataType::u64: return in.number<std::uint64_t>();
    default: throw_decode_error(in.position(), "a field that must be an integer is not");
  }
}

std::uint64_t read_key(Reader& in, DataType type) {
  const std::uint8_t* start = in.position();
  const std::uint64_t bits = read_integer(in, type);
  return bits & UINT64_MAX >> (64 - 8 * (in.position() - start));
}

void skip(Reader& in, const Field& field) {
  std::size_t count = field.is_list ? in.count() : 1;
  if (field.structure != nullptr && field.structure->width > 0)
    in.take(std::exchange(count, 0) * field.structure->width);
  for (; count > 0; --count) skip_item(in, field);
}

void skip(Reader& in, const Struct& structure) {
  if (structure.width > 0) {
    in.take(structure.width);
    return;
  }
  for (const Field& field : structure.fields) skip(in, field);
}

std::optional<FieldValue> find_value(Reader in, const Struct& structure, std::string_view name) {
  for (const Field& field : structure.fields) {
    if (field.name == name && !field.is_list) return FieldValue{field, in};
    skip(in, field);
  }
  return std::nullopt;
}

}  // namespace jfr::legacy
