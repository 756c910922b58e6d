#pragma once

#include <memory>
#include <span>
#include <vector>

#include "jfr/detail/chunk_header.hpp"
#include "jfr/detail/record.hpp"
#include "jfr/error.hpp"
#include "jfr/metadata.hpp"

namespace jfr {

struct RawChunk;
class PoolIndex;

// An entry of a constant pool. It lives as long as its chunk.
struct Constant {
  std::uint64_t key = 0;
  const std::uint8_t* data = nullptr;
  std::uint32_t size = 0;
  std::uint32_t id = 0;  // Below Chunk::constant_count(), for tables with a row per constant.

  Bytes value() const { return {data, size}; }
};

// A self-contained part of a recording, with its own types, constants and clock. Safe to read from many threads.
class Chunk : public std::enable_shared_from_this<Chunk> {
 public:
  // Reads the metadata, mends its writer's known mistakes, and finds the constants. Throws DamagedRecording.
  explicit Chunk(RawChunk raw);
  Chunk(const Chunk&) = delete;
  ~Chunk();

  // A chunk of format 0.9 is translated: its header and bytes are those of the translation.
  const ChunkHeader& header() const { return header_; }
  Bytes bytes() const { return bytes_; }
  bool translated() const { return translated_; }
  const Location& location() const { return location_; }
  const Metadata& metadata() const { return *metadata_; }

  // The bytes after the header, all of which are records.
  Bytes body() const { return bytes_.subspan(ChunkHeader::encoded_size); }
  const Record& metadata_record() const { return metadata_record_; }
  // Those on the header's chain, in file order.
  std::span<const Record> checkpoints() const { return checkpoints_; }

  // Every entry of a type's pool, also those that a later one with the same key shadows.
  std::span<const Constant> constants(const Type& type) const;
  // The entry that the JDK would show; null if the key has none.
  const Constant* find_constant(const Type& type, std::uint64_t key) const;
  std::size_t constant_count() const;

  // Whether this is one of the empty chunks that we write between unrelated ones.
  bool is_separator() const;

  DamagedRecording locate(const DecodeError& error) const;

 private:
  void index();
  void index_constants();
  Record record_at(std::uint64_t offset, std::uint64_t type_id, const char* cause) const;

  ChunkHeader header_;
  Bytes bytes_;
  std::shared_ptr<const void> owner_;
  Location location_;
  bool translated_ = false;
  bool from_file_ = true;  // Otherwise we made the bytes, and they have no offset.
  std::shared_ptr<const Metadata> metadata_;
  Record metadata_record_;
  std::vector<Record> checkpoints_;
  std::unique_ptr<PoolIndex> pools_;
};

// Decodes every event too, and throws DamagedRecording if one is unsound.
void check_chunk(const Chunk& chunk);

// What follows a metadata record's start, duration and id.
Bytes metadata_body(const Record& record);

}  // namespace jfr
