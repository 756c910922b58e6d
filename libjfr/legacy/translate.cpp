#include "libjfr/legacy/translate.hpp"

#include <algorithm>
#include <cstring>

#include "jfr/detail/chunk_header.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/legacy/names.hpp"
#include "libjfr/legacy/values.hpp"

namespace jfr::legacy {
namespace {

// Format 0.9 has a record for this that its metadata does not declare.
const EventType& lost_data_event() {
  static const Struct fields{{{.name = "amount",
                               .label = "Amount",
                               .type = DataType::u32,
                               .content = static_cast<std::uint32_t>(Unit::bytes)}}};
  static const EventType type{.id = Record::lost_data,
                              .producer = "http://www.oracle.com/hotspot/jfr-info/",
                              .path = "recordings/data_loss",
                              .label = "Data Loss",
                              .has_thread = true,
                              .structure = &fields};
  return type;
}

void read_checkpoint(Reader in, Layouts& layouts) {
  const auto ticks = in.number<std::int64_t>();
  in.number<std::int64_t>();  // The previous checkpoint.
  while (!in.rest().empty()) {
    const std::uint8_t* start = in.position();
    OldPool* pool = layouts.pool(in.number<std::uint32_t>());
    if (pool == nullptr) throw_decode_error(start, "a constant pool has an undeclared type");
    for (auto count = in.count(); count > 0; --count) {
      const std::uint64_t key = read_key(in, pool->type->key_type);
      const std::uint8_t* value = in.position();
      skip(in, *pool->type->structure);
      pool->history.add({key, ticks, Bytes(value, in.position())});
    }
  }
}

void read_constants(Reader records, Layouts& layouts) {
  while (!records.rest().empty()) {
    const Record record = read_record(records);
    if (record.type == Record::checkpoint) read_checkpoint(record.payload, layouts);
    if (record.type == Record::lost_data && layouts.event(record.type) == nullptr) layouts.add_event(lost_data_event());
  }
  for (auto& [id, pool] : layouts.old_pools()) pool.history.index();
}

void put_events(Buffer& out, Reader records, const Layouts& layouts, ValueTranslator& values) {
  while (!records.rest().empty()) {
    const std::uint8_t* start = records.position();
    const Record record = read_record(records);
    if (record.type == Record::metadata || record.type == Record::checkpoint) continue;
    if (record.type >= event_id_limit) throw_decode_error(start, "a record's type is out of range");
    // Spare bytes and undeclared events stay, so that they are counted and dropped like those of any other format.
    const EventLayout* event = layouts.event(record.type);
    if (event == nullptr) {
      put_record(out, record.type, record.payload.rest());
      continue;
    }
    try {
      values.put_records(out, *event, record.payload);
    } catch (const DecodeError& error) {
      throw DecodeError(error.at(), in_event(error.what(), event_name(event->type->producer, event->type->path)));
    }
  }
}

void put_checkpoint(Buffer& out, std::int64_t ticks, const std::deque<NewPool>& pools) {
  Buffer payload;
  put_varint(payload, ticks);
  payload.append(std::string_view("\0\0\1", 3));  // No duration, no other checkpoint, and the end of a flush.
  put_varint(payload, std::count_if(pools.begin(), pools.end(), [](const NewPool& pool) { return !pool.empty(); }));
  for (const NewPool& pool : pools) {
    if (!pool.empty()) pool.put(payload);
  }
  put_record(out, Record::checkpoint, payload.bytes());
}

ChunkHeader header_of(const Schema& schema) {
  // Unsigned, so that absurd times wrap.
  const auto nanos = [](std::uint64_t millis) { return static_cast<std::int64_t>(millis * 1'000'000); };
  return {.start_nanos = nanos(schema.start_millis),
          .duration_nanos = nanos(static_cast<std::uint64_t>(schema.end_millis) - schema.start_millis),
          .start_ticks = schema.start_ticks,
          .ticks_per_second = schema.ticks_per_second};
}

Buffer translate(Bytes chunk) {
  const ChunkParts parts(chunk);
  const Schema schema{Reader(parts.metadata)};
  Declarations declarations(schema);
  Layouts layouts(schema, declarations);
  const Reader records(parts.records);
  read_constants(records, layouts);

  ChunkHeader header = header_of(schema);
  Buffer out;
  out.append(header.encode());
  ValueTranslator values(layouts);
  put_events(out, records, layouts, values);
  // Constants that no event reaches can hold private text, which an audit must see.
  for (auto& [id, pool] : layouts.old_pools()) {
    for (Constant& constant : pool.history.all()) values.new_key(pool, constant);
  }

  header.checkpoint_offset = out.size();
  put_checkpoint(out, schema.start_ticks, layouts.new_pools());
  header.metadata_offset = out.size();
  put_metadata_record(out, schema.start_ticks, schema.start_millis & INT32_MAX, declarations.encode().bytes());
  header.size = out.size();
  std::memcpy(out.data(), header.encode().data(), ChunkHeader::encoded_size);
  return out;
}

}  // namespace
}  // namespace jfr::legacy

jfr::Buffer jfr::translate_legacy_chunk(Bytes chunk) { return legacy::translate(chunk); }
