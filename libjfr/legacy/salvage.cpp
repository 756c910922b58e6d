#include <map>

#include "libjfr/legacy/schema.hpp"
#include "libjfr/legacy/translate.hpp"
#include "libjfr/reading/lost_records.hpp"
#include "libjfr/writing/chunk_copy.hpp"

namespace jfr::legacy {
namespace {

constexpr std::size_t link_offset = 16;  // Where a checkpoint record has the offset of the one before it.

// As far back as the chain holds.
std::vector<const std::uint8_t*> checkpoint_starts(Bytes chunk, const ChunkParts& parts, const Schema& schema) {
  std::vector<const std::uint8_t*> starts;
  std::uint64_t limit = ChunkParts::header_size + parts.records.size();
  auto offset = load_big_endian<std::uint64_t>(schema.last_checkpoint);
  while (offset >= ChunkParts::header_size && offset < limit && limit - offset >= link_offset + sizeof offset &&
         load_big_endian<std::uint32_t>(&chunk[offset + 4]) == Record::checkpoint) {
    starts.push_back(&chunk[offset]);
    limit = std::exchange(offset, load_big_endian<std::uint64_t>(&chunk[offset + link_offset]));
  }
  return starts;
}

RecordFit::Kind fit_of(Record record, const std::map<std::uint32_t, const EventType*>& types) try {
  if (record.type == Record::checkpoint) {
    record.payload.take(2 * sizeof(std::int64_t));
    return RecordFit::exact;
  }
  const auto found = types.find(record.type);
  if (found == types.end()) return record.type < event_id_limit ? RecordFit::unexplained : RecordFit::broken;
  const EventType& type = *found->second;
  record.payload.take(type.leading_bytes());
  skip(record.payload, *type.structure);
  return record.payload.rest().empty() ? RecordFit::exact : RecordFit::unexplained;
} catch (const DecodeError&) {
  return RecordFit::broken;
}

Buffer salvage(Bytes chunk, std::vector<Bytes>& lost) {
  const ChunkParts parts(chunk);
  const Schema schema{Reader(parts.metadata)};
  std::map<std::uint32_t, const EventType*> types;
  for (const EventType& type : schema.events) types[type.id] = &type;
  lost = lost_records(parts.records, checkpoint_starts(chunk, parts, schema), [&](Bytes rest) -> RecordFit {
    Reader records(rest);
    const Record record = read_record(records);
    return {rest.size() - records.rest().size(), fit_of(record, types)};
  });

  Buffer copy;
  for (const Bytes part : between_gaps(chunk, lost)) copy.append(part);
  // Records have moved, so every offset is written again.
  const auto store = [&](std::size_t at, std::uint64_t offset) {
    store_big_endian(reinterpret_cast<std::uint8_t*>(copy.data()) + at, offset);
  };
  const std::size_t shift = chunk.size() - copy.size();
  Reader records(copy.bytes().subspan(ChunkParts::header_size, parts.records.size() - shift));
  std::uint64_t latest = 0;
  while (!records.rest().empty()) {
    const std::size_t offset = records.position() - copy.bytes().data();
    if (read_record(records).type == Record::checkpoint) store(offset + link_offset, std::exchange(latest, offset));
  }
  store(schema.last_checkpoint - chunk.data() - shift, latest);
  store(ChunkParts::header_size - sizeof latest, records.position() - copy.bytes().data());
  return copy;
}

}  // namespace
}  // namespace jfr::legacy

jfr::Buffer jfr::salvage_legacy_chunk(Bytes chunk, std::vector<Bytes>& lost) { return legacy::salvage(chunk, lost); }
