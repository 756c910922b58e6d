#pragma once

#include <memory>
#include <vector>

#include "libjfr/writing/reachable_constants.hpp"
#include "libjfr/writing/rewrite_report.hpp"
#include "libjfr/writing/rope.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr {

struct RewrittenSlice {
  Rope events;
  std::vector<EventCounts> counts;  // By type index.
  Uninspected uninspected;
};

// Makes the parts of a chunk's treated copy, which holds only bytes that were understood and that a kept event reaches.
class ChunkRewriter {
 public:
  ChunkRewriter(const Chunk& chunk, const Treatment& treatment);

  const std::shared_ptr<const Buffer>& metadata_body() const { return metadata_body_; }
  bool edits_events() const;
  // From many threads at once.
  RewrittenSlice rewrite(Bytes records);
  // After every slice.
  Buffer checkpoint();
  // A JVM now and then refers to a constant that it wrote only into the chunk before, and some readers find it there.
  // Adds those to the result of checkpoint(), treated as that chunk's own would be.
  void borrow_constants(const Chunk& previous, Buffer& checkpoint) const;

 private:
  void show_output(Bytes records, RecordEditor* editor) const;

  const Chunk& chunk_;
  const Treatment& treatment_;
  EventSelector selector_;
  std::unique_ptr<ChunkEditor> editor_;
  std::vector<bool> edited_;  // By type index.
  ReachableConstants constants_;
  std::shared_ptr<const Buffer> metadata_body_;
};

}  // namespace jfr
