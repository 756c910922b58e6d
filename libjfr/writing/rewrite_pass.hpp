#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "libjfr/io/output.hpp"
#include "libjfr/pipeline/pass.hpp"
#include "libjfr/writing/recording_writer.hpp"
#include "libjfr/writing/rewrite_report.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr {

// Called when a pass begins, so that a batch has few files open.
using OutputOpener = std::function<std::unique_ptr<Output>()>;

// Writes a treated copy of a recording, and commits it. A chunk that loses all its events is left out; if all do, the
// first stays, because a recording needs one.
class RewritePass : public Pass {
 public:
  RewritePass(Treatment treatment, OutputOpener open) : treatment_(std::move(treatment)), open_(std::move(open)) {}

  void begin() override;
  std::shared_ptr<const Chunk> prepare(std::shared_ptr<const Chunk> chunk) override;
  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override;
  void end() override;

  const RewriteReport& report() const { return report_; }

 private:
  class Task;

  Treatment treatment_;
  OutputOpener open_;
  std::unique_ptr<Output> output_;
  std::optional<RecordingWriter> writer_;
  std::optional<std::pair<ChunkOutline, Buffer>> first_emptied_;  // With its checkpoint.
  std::shared_ptr<const Chunk> previous_;
  RewriteReport report_;
};

}  // namespace jfr
