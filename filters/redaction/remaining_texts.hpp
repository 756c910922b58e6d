#pragma once

#include <absl/container/flat_hash_set.h>

#include "filters/redaction/redactor.hpp"
#include "libjfr/writing/event_pass.hpp"

namespace jfr::filters {

// Gathers the distinct texts of a recording's redacted copy, without its code.
class RemainingTexts : public EventPass {
 public:
  // It must run after the redaction's learning pass.
  explicit RemainingTexts(const std::shared_ptr<Redaction>& redaction);

  std::vector<std::string> sorted() const;

 private:
  class Task;

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override;

  std::shared_ptr<Redaction> redaction_;
  absl::flat_hash_set<std::string> texts_;
};

}  // namespace jfr::filters
