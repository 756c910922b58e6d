#include "libjfr/writing/chunk_copy.hpp"

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/writing/chunk_layout.hpp"
#include "libjfr/writing/reachable_constants.hpp"

namespace jfr {

void CheckpointBuilder::add(const Type& type, std::uint64_t key, Bytes value) {
  Pool& pool = pools_[type.index];
  ++pool.count;
  put_varint(pool.entries, key);
  pool.entries.append(value);
}

Buffer CheckpointBuilder::encode() const {
  Buffer pools;
  std::uint64_t count = 0;
  for (const Type& type : chunk_.metadata().types()) {
    const Pool& pool = pools_[type.index];
    if (pool.count == 0) continue;
    ++count;
    put_varint(pools, type.id);
    put_varint(pools, pool.count);
    pools.append(pool.entries.bytes());
  }
  Buffer record;
  put_checkpoint_header(record, chunk_.header().start_ticks, 0, count, pools.size());
  record.append(pools.bytes());
  return record;
}

RawChunk chunk_of_parts(const Chunk& original, std::span<const Bytes> events, Bytes checkpoint, Bytes metadata_body) {
  Buffer metadata;
  put_metadata_record(metadata, original.header().start_ticks, metadata_id_of(metadata_body), metadata_body);
  std::uint64_t event_bytes = 0;
  for (const Bytes run : events) event_bytes += run.size();
  const ChunkHeader header = laid_out(original.header(), event_bytes, checkpoint.size(), metadata.size());

  const auto copy = std::make_shared<Buffer>();
  copy->reserve(header.size);
  copy->append(header.encode());
  for (const Bytes run : events) copy->append(run);
  copy->append(checkpoint);
  copy->append(metadata.bytes());
  return {header, copy->bytes(), copy, original.location(), true};
}

RawChunk copy_without(const Chunk& chunk, std::span<const Bytes> gaps) {
  std::vector<Bytes> events;
  for (const Bytes records : between_gaps(chunk.body(), gaps)) {
    const std::uint8_t* run = records.data();
    for (const Record& record : Records(records)) {
      if (!record.is_event()) events.emplace_back(std::exchange(run, record.end), record.begin);
    }
    events.emplace_back(run, std::to_address(records.end()));
  }
  CheckpointBuilder constants(chunk);
  for (const Type& type : chunk.metadata().types()) {
    for (const Constant& constant : chunk.constants(type)) constants.add(type, constant.key, constant.value());
  }
  return chunk_of_parts(chunk, events, constants.encode().bytes(),
                        encode_elements(chunk.metadata().tree().root).bytes());
}

std::vector<Bytes> between_gaps(Bytes whole, std::span<const Bytes> gaps) {
  std::vector<Bytes> parts;
  const std::uint8_t* at = whole.data();
  for (const Bytes gap : gaps) parts.emplace_back(std::exchange(at, std::to_address(gap.end())), gap.data());
  parts.emplace_back(at, std::to_address(whole.end()));
  return parts;
}

}  // namespace jfr
