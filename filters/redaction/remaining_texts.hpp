#pragma once

#include <absl/container/flat_hash_set.h>

#include "filters/jfrpath/arena.hpp"
#include "filters/redaction/redactor.hpp"
#include "libjfr/encoding/text_hash.hpp"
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

  class Texts {
   public:
    void add(std::string_view text) {
      all_.lazy_emplace(text, [&](const auto& construct) { construct(arena_.copy(text)); });
    }
    const auto& all() const { return all_; }
    void forget_all() { all_ = decltype(all_)(); }  // Views of them stay valid.

   private:
    jfrpath::Arena arena_;
    absl::flat_hash_set<std::string_view, TextHash, std::equal_to<>> all_;
  };

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override;
  void conclude() override;

  std::shared_ptr<Redaction> redaction_;
  Texts texts_;
  std::vector<std::string_view> sorted_;
};

}  // namespace jfr::filters
