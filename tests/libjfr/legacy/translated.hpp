#pragma once

#include <memory>
#include <string>

#include "jfr/value.hpp"
#include "libjfr/legacy/translate.hpp"
#include "libjfr/reading/chunk_source.hpp"

namespace jfr::test {

inline std::unique_ptr<Chunk> translated(std::string_view legacy_chunk) {
  const auto buffer = std::make_shared<Buffer>(translate_legacy_chunk(as_bytes(legacy_chunk)));
  return std::make_unique<Chunk>(RawChunk{ChunkHeader::decode(buffer->bytes()), buffer->bytes(), buffer, {}});
}

inline std::vector<Value> events_of(const Chunk& chunk) {
  std::vector<Value> events;
  for (const Record& record : Records(chunk.body())) {
    if (const Type* type = chunk.metadata().event_type(record.type_id))
      events.emplace_back(chunk, *type, record.payload());
  }
  return events;
}

inline std::string text_of(const Value& value) {
  std::string scratch;
  return std::string(value.text(scratch));
}

}  // namespace jfr::test
