#pragma once

#include "libjfr/pipeline/pass.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr {

// A pass that reads treated events. If there is an editor, each chunk is first rewritten in memory, so that no output
// format knows about redaction or can get it wrong.
class EventPass : public Pass {
 public:
  explicit EventPass(Treatment treatment) : treatment_(std::move(treatment)) {}

  std::shared_ptr<const Chunk> prepare(std::shared_ptr<const Chunk> chunk) final;
  std::unique_ptr<ChunkTask> start(const Chunk& chunk) final;
  void end() final;

 protected:
  // As Pass::start(), with the events that are wanted.
  virtual std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) = 0;
  // As Pass::end(), once the treatment has found nothing wrong.
  virtual void conclude() {}

 private:
  Treatment treatment_;
};

}  // namespace jfr
