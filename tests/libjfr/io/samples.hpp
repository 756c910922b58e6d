#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/io/input.hpp"

namespace jfr::test {

using Chunks = std::vector<std::string>;

// A sound chunk of `events` numbers. Like HotSpot's, it ends in bytes that no decoder looks at.
inline std::string sample_chunk(std::int64_t start, std::size_t events = 100, std::uint8_t state = 0) {
  const Element number{"class", {{"name", "long"}, {"id", "5"}}};
  const Element event{"class",
                      {{"name", "t.Count"}, {"id", "6"}, {"superType", "jdk.jfr.Event"}},
                      {{"field", {{"name", "startTime"}, {"class", "5"}}}}};
  Buffer body;
  put_metadata_record(body, 0, 1,
                      encode_elements({"root", {}, {{"metadata", {}, {number, event}}, {"region"}}}).bytes());
  for (std::uint64_t index = 0; index < events; ++index) {
    Buffer payload;
    put_varint(payload, (index + start) * 0x9e3779b97f4a7c15 >> 40);
    put_record(body, 6, payload.bytes());
  }
  put_record(body, 7, as_bytes("of a type that nothing declares"));
  const ChunkHeader header{.minor = 1,
                           .size = ChunkHeader::encoded_size + body.size(),
                           .metadata_offset = ChunkHeader::encoded_size,
                           .start_nanos = start,
                           .state = state};
  return std::string(as_text(header.encode())).append(body.text());
}

template <class Change>
std::string with_header(std::string chunk, Change change) {
  ChunkHeader header = ChunkHeader::decode(as_bytes(chunk));
  change(header);
  return chunk.replace(0, ChunkHeader::encoded_size, as_text(header.encode()));
}

inline std::string unflushed_chunk(std::int64_t start) {
  return with_header(sample_chunk(start, 10, 1), [](ChunkHeader& header) {
    header.size = ChunkHeader::encoded_size;
    header.metadata_offset = 0;
  });
}

inline Chunks chunks_of(const std::shared_ptr<Input>& input) {
  Chunks chunks;
  const auto source = input->read();
  while (const auto chunk = source->next()) chunks.emplace_back(as_text(chunk->bytes));
  return chunks;
}

inline std::shared_ptr<Input> input_of(const std::string& bytes, const InputOptions& options = {}) {
  return open_input(as_bytes(bytes), "a.jfr", options);
}

template <class Kind = Error>
auto fails_with(const std::string& text) {
  return testing::ThrowsMessage<Kind>(testing::HasSubstr(text));
}

}  // namespace jfr::test
