#pragma once

#include <functional>

#include "filters/redaction/compiled_policy.hpp"
#include "filters/text/text_table.hpp"
#include "libjfr/writing/event_pass.hpp"

namespace jfr::filters {

// Counts the distinct texts of a treated recording, each where it is used, and with the name whose value it is.
class TextCensus : public EventPass {
 public:
  struct Entry {
    PlaceIndex place;
    std::string_view name;
    std::string_view text;
    TextContext context;  // Without what the name adds.
    Content content;
    bool is_code;
    std::uint64_t count;
  };
  using Visit = std::function<void(const Entry&)>;
  using Take = std::function<void(const TextCensus&)>;

  // `policy` says where the texts are, and numbers the places. The texts last for the call of `take`.
  TextCensus(Treatment treatment, const CompiledPolicy& policy, Take take)
      : EventPass(std::move(treatment)), policy_(policy), take_(std::move(take)) {}

  // In an order that differs from run to run.
  void for_each(const Visit& visit) const;

 private:
  class Task;

  struct Facts {
    TextContext context;
    Content content;
    bool is_code;
    std::uint64_t count;
  };
  // A key is the place, the name's size, the name and the text.
  using Texts = TextTable<Facts>;

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override;
  void conclude() override;

  const CompiledPolicy& policy_;
  Take take_;
  std::unique_ptr<SharedTextTable<Facts>> texts_ = std::make_unique<SharedTextTable<Facts>>();
};

}  // namespace jfr::filters
