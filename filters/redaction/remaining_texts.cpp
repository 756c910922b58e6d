#include "filters/redaction/remaining_texts.hpp"

#include "filters/redaction/metadata_texts.hpp"
#include "filters/redaction/redaction.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::filters {

class RemainingTexts::Task : public ChunkTask {
 public:
  Task(RemainingTexts& pass, const Chunk& chunk, EventSelector selector)
      : pass_(pass),
        chunk_(chunk),
        selector_(std::move(selector)),
        facts_(pass.redaction_->policy().facts(chunk.metadata())) {}

  Delivery process(Bytes records) override {
    Texts texts;
    selector_.for_each(records, [&](const Type& type, const Record& event) { gather(type, event.payload(), texts); });
    return share(texts);
  }

  Delivery finish() override {
    Texts texts;
    for (const Type& type : chunk_.metadata().types())
      for (const Constant& constant : chunk_.constants(type)) gather(type, constant.value(), texts);
    Element root = chunk_.metadata().tree().root;
    for_each_metadata_text(root, [&](std::string_view& text, MetadataRole role) {
      if (role == MetadataRole::text) texts.at(text);
    });
    return share(texts);
  }

 private:
  void gather(const Type& type, Bytes bytes, Texts& texts) const {
    std::string scratch;
    facts_->layout.for_each_text(type, bytes, [&](const StoredText& stored) {
      if (stored.is_code() || (stored.in_pool() && !stored.slot.particular)) return;
      texts.at(stored.text(chunk_, scratch));
    });
  }

  Delivery share(const Texts& texts) {
    for (const auto& entry : texts.entries())
      pass_.texts_.with_part_of(entry.first, [&](Texts& part) { part.at(entry.first); });
    return {};
  }

  RemainingTexts& pass_;
  const Chunk& chunk_;
  EventSelector selector_;
  std::shared_ptr<const MetadataFacts> facts_;
};

RemainingTexts::RemainingTexts(const std::shared_ptr<Redaction>& redaction)
    : EventPass({{redaction->drop_filters().begin(), redaction->drop_filters().end()}, redaction}),
      redaction_(redaction) {}

std::unique_ptr<ChunkTask> RemainingTexts::read(const Chunk& chunk, EventSelector selector) {
  return std::make_unique<Task>(*this, chunk, std::move(selector));
}

void RemainingTexts::conclude() {
  for (std::size_t index = 0; index < texts_.part_count; ++index)
    for (const auto& entry : texts_.part(index).entries())
      if (!entry.first.empty()) sorted_.push_back(entry.first);
  parallel_stable_sort(sorted_, std::less());
}

}  // namespace jfr::filters
