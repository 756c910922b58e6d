#pragma once

#include <variant>

#include "filters/redaction/redactor.hpp"
#include "filters/text/text_table.hpp"
#include "libjfr/writing/event_pass.hpp"

namespace jfr::filters {

// Gathers the distinct texts of a recording's redacted copy, without its code.
class RemainingTexts : public EventPass {
 public:
  // It must run after the redaction's learning pass.
  explicit RemainingTexts(const std::shared_ptr<Redaction>& redaction);

  // They live as long as the pass.
  const std::vector<std::string_view>& sorted() const { return sorted_; }

 private:
  class Task;

  using Texts = TextTable<std::monostate>;

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override;
  void conclude() override;

  std::shared_ptr<Redaction> redaction_;
  SharedTextTable<std::monostate> texts_;
  std::vector<std::string_view> sorted_;
};

}  // namespace jfr::filters
