#include "libjfr/writing/recording_writer.hpp"

#include <array>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/io/mapping.hpp"
#include "libjfr/pipeline/slices.hpp"
#include "libjfr/reading/checkpoint.hpp"
#include "libjfr/reading/chunk_source.hpp"
#include "libjfr/writing/chunk_layout.hpp"
#include "libjfr/writing/reachable_constants.hpp"

namespace jfr {

void RecordingWriter::add_events(const ChunkOutline& outline, Rope events) {
  if (events.size() == 0) return;
  begin_chunk(outline);
  event_bytes_ += events.size();
  if (output_.can_patch()) {
    write(events.pieces());
  } else {
    held_.push_back(std::move(events));
  }
}

void RecordingWriter::end_chunk(const ChunkOutline& outline, Bytes checkpoint) {
  begin_chunk(outline);
  Buffer renumbered;
  if (!renumbering_.empty()) {
    renumbered = renumber_checkpoint(checkpoint, *outline.types, renumbering_);
    checkpoint = renumbered.bytes();
  }
  const Buffer metadata = metadata_record(outline.header, body_);
  const auto header = laid_out(outline.header, event_bytes_, checkpoint.size(), metadata.size()).encode();
  if (output_.can_patch()) {
    output_.patch(header_offset_, header);
  } else {
    write(std::array{Bytes(header)});
    for (const Rope& events : held_) {
      write(events.pieces());
      if (event_bytes_ > large_chunk_size) release_pages(events.referred_span());
    }
    held_.clear();
  }
  write(std::array{checkpoint, metadata.bytes()});
  in_chunk_ = false;
  previous_ = outline;
}

void RecordingWriter::begin_chunk(const ChunkOutline& outline) {
  if (in_chunk_) return;
  if (!previous_ || previous_->types != outline.types) renumbering_ = pool_type_ids_.admit(*outline.types);
  body_ = outline.metadata_body;
  if (!renumbering_.empty()) body_ = std::make_shared<const Buffer>(renumber_metadata(body_->bytes(), renumbering_));
  start_times_.insert(outline.header.start_nanos);
  if (previous_ && !continues(previous_->header, *previous_->types, outline.header, *outline.types)) {
    write_separator(outline.header, body_);
  }
  in_chunk_ = true;
  header_offset_ = written_;
  event_bytes_ = 0;
  const std::array<std::uint8_t, ChunkHeader::encoded_size> placeholder{};
  if (output_.can_patch()) write(std::array{Bytes(placeholder)});
}

void RecordingWriter::copy_chunk(const RawChunk& chunk) {
  start_times_.insert(chunk.header.start_nanos);
  if (chunk.header.state == 0) return write(std::array{chunk.bytes});
  ChunkHeader header = chunk.header;
  header.state = 0;
  write(std::array{Bytes(header.encode()), chunk.bytes.subspan(ChunkHeader::encoded_size)});
}

void RecordingWriter::write_separator(const ChunkHeader& next, const std::shared_ptr<const Buffer>& next_body) {
  // Mission Control drops a chunk whose start time it has seen.
  start_times_.insert(next.start_nanos);
  ChunkHeader clock = next;
  clock.duration_nanos = 0;
  for (std::uint64_t earlier = 1; !start_times_.insert(clock.start_nanos).second; earlier += start_times_.size()) {
    clock.start_nanos = static_cast<std::int64_t>(static_cast<std::uint64_t>(next.start_nanos) - earlier);
  }

  Buffer checkpoint;
  put_checkpoint_header(checkpoint, clock.start_ticks, CheckpointHeader::separator_mark, 0, 0);
  // Joined recordings of one application all need the same one, and making it is slow for a step that runs in order.
  if (!separated_body_ || separated_body_->text() != next_body->text()) {
    separator_body_ = std::make_shared<const Buffer>(separator_metadata(next_body->bytes()));
    separated_body_ = next_body;
  }
  last_body_.reset();
  const Buffer metadata = metadata_record(clock, separator_body_);
  last_body_.reset();
  const auto header = laid_out(clock, 0, checkpoint.size(), metadata.size()).encode();
  write(std::array{Bytes(header), checkpoint.bytes(), metadata.bytes()});
}

Buffer RecordingWriter::metadata_record(const ChunkHeader& header, const std::shared_ptr<const Buffer>& body) {
  if (!last_body_ || last_body_->text() != body->text()) {
    const std::uint64_t id = metadata_id_of(body->bytes());
    last_metadata_id_ = id == last_metadata_id_ ? id + 1 : id;
    last_body_ = body;
  }
  Buffer record;
  put_metadata_record(record, header.start_ticks, last_metadata_id_, body->bytes());
  return record;
}

void RecordingWriter::write(std::span<const Bytes> pieces) {
  output_.write(pieces);
  for (const Bytes piece : pieces) written_ += piece.size();
}

}  // namespace jfr
