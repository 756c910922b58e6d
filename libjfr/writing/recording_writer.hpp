#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "jfr/detail/chunk.hpp"
#include "libjfr/io/output.hpp"
#include "libjfr/writing/pool_type_ids.hpp"
#include "libjfr/writing/rope.hpp"

namespace jfr {

// What the writer needs of a chunk besides its events and constants. It does not keep the chunk's bytes alive.
struct ChunkOutline {
  ChunkOutline(const Chunk& chunk, std::shared_ptr<const Buffer> body)
      : header(chunk.header()), types(chunk.metadata().shared_from_this()), metadata_body(std::move(body)) {}

  ChunkHeader header;
  std::shared_ptr<const Metadata> types;
  std::shared_ptr<const Buffer> metadata_body;
};

// The one step of writing that runs in order: it joins chunks so that the JDK's reader keeps them apart.
class RecordingWriter {
 public:
  explicit RecordingWriter(Output& output) : output_(output) {}

  // A chunk is any number of add_events(), then end_chunk(), until which the events' runs must stay alive.
  void add_events(const ChunkOutline& outline, Rope events);
  void end_chunk(const ChunkOutline& outline, Bytes checkpoint);

  // Or whole chunks go out as they are, but marked finished, and the caller says where a separator is needed.
  void copy_chunk(const RawChunk& chunk);
  void write_separator(const ChunkHeader& next, const std::shared_ptr<const Buffer>& next_body);

  bool wrote_a_chunk() const { return previous_.has_value(); }

 private:
  void begin_chunk(const ChunkOutline& outline);
  Buffer metadata_record(const ChunkHeader& header, const std::shared_ptr<const Buffer>& body);
  void write(std::span<const Bytes> pieces);

  Output& output_;
  std::uint64_t written_ = 0;

  bool in_chunk_ = false;
  std::uint64_t header_offset_ = 0;
  std::uint64_t event_bytes_ = 0;
  std::vector<Rope> held_;  // Events that wait for their header, where it cannot be patched in afterwards.

  PoolTypeIds pool_type_ids_;
  PoolTypeIds::Renumbering renumbering_;
  std::shared_ptr<const Buffer> body_;  // The chunk's metadata, renumbered.

  std::optional<ChunkOutline> previous_;
  std::shared_ptr<const Buffer> last_body_;
  std::uint64_t last_metadata_id_ = 0;
  std::set<std::int64_t> start_times_;

  std::shared_ptr<const Buffer> separator_body_;
  std::shared_ptr<const Buffer> separated_body_;  // The metadata that it was made from.
};

}  // namespace jfr
