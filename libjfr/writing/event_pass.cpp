#include "libjfr/writing/event_pass.hpp"

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/reading/chunk_source.hpp"
#include "libjfr/writing/chunk_layout.hpp"
#include "libjfr/writing/chunk_rewriter.hpp"

namespace jfr {

std::shared_ptr<const Chunk> EventPass::prepare(std::shared_ptr<const Chunk> chunk) {
  if (!treatment_.editor) return chunk;
  ChunkRewriter rewriter(*chunk, treatment_);
  const Rope events = rewriter.rewrite(chunk->body()).events;
  const Buffer checkpoint = rewriter.checkpoint();
  Buffer metadata;
  put_metadata_record(metadata, chunk->header().start_ticks, 0, rewriter.metadata_body()->bytes());
  const ChunkHeader header = laid_out(chunk->header(), events.size(), checkpoint.size(), metadata.size());

  const auto copy = std::make_shared<Buffer>();
  copy->reserve(header.size);
  copy->append(header.encode());
  for (const Bytes piece : events.pieces()) copy->append(piece);
  copy->append(checkpoint.bytes());
  copy->append(metadata.bytes());
  return std::make_shared<Chunk>(RawChunk{header, copy->bytes(), copy, chunk->location()});
}

std::unique_ptr<ChunkTask> EventPass::start(const Chunk& chunk) {
  return read(chunk, treatment_.editor ? EventSelector(chunk) : treatment_.selector(chunk));
}

void EventPass::end() {
  treatment_.check();
  conclude();
}

}  // namespace jfr
