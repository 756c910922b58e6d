#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>

#include "filters/redaction/compiled_policy.hpp"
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
  using Take = std::function<void(const std::vector<Entry>&)>;

  // `policy` says where the texts are, and numbers the places. `take` gets them in a fixed order, for the call.
  TextCensus(Treatment treatment, const CompiledPolicy& policy, Take take)
      : EventPass(std::move(treatment)), policy_(policy), take_(std::move(take)) {}

 private:
  class Task;

  struct Facts {
    TextContext context;
    Content content;
    bool is_code;
    std::uint64_t count;
  };
  // A key is the place, the name's size, the name and the text.
  using Texts = absl::flat_hash_map<std::string, Facts, TextHash, std::equal_to<>>;

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override;
  void conclude() override;

  const CompiledPolicy& policy_;
  Take take_;
  Texts texts_;
};

}  // namespace jfr::filters
