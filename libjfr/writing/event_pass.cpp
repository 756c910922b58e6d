#include "libjfr/writing/event_pass.hpp"

#include "libjfr/writing/chunk_copy.hpp"
#include "libjfr/writing/chunk_rewriter.hpp"

namespace jfr {

std::shared_ptr<const Chunk> EventPass::prepare(std::shared_ptr<const Chunk> chunk) {
  if (!treatment_.editor) return chunk;
  ChunkRewriter rewriter(*chunk, treatment_);
  const Rope events = rewriter.rewrite(chunk->body()).events;
  return std::make_shared<Chunk>(
      chunk_of_parts(*chunk, events.pieces(), rewriter.checkpoint().bytes(), rewriter.metadata_body()->bytes()));
}

std::unique_ptr<ChunkTask> EventPass::start(const Chunk& chunk) {
  return read(chunk, treatment_.editor ? EventSelector(chunk) : treatment_.selector(chunk));
}

void EventPass::end() {
  treatment_.check();
  conclude();
}

}  // namespace jfr
