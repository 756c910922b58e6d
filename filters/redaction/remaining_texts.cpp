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
    return deliver(std::move(texts), records.size());
  }

  Delivery finish() override {
    Texts texts;
    for (const Type& type : chunk_.metadata().types())
      for (const Constant& constant : chunk_.constants(type)) gather(type, constant.value(), texts);
    Element root = chunk_.metadata().tree().root;
    for_each_metadata_text(root, [&](std::string_view& text, MetadataRole role) {
      if (role == MetadataRole::text) texts.add(text);
    });
    return deliver(std::move(texts), 0);
  }

 private:
  void gather(const Type& type, Bytes bytes, Texts& texts) const {
    std::string scratch;
    facts_->layout.for_each_text(type, bytes, [&](const StoredText& stored) {
      if (stored.is_code() || (stored.in_pool() && !stored.slot.particular)) return;
      texts.add(stored.text(chunk_, scratch));
    });
  }

  Delivery deliver(Texts texts, std::size_t memory) {
    return {[this, texts = std::move(texts)]() {
              for (const std::string_view text : texts.all()) pass_.texts_.add(text);
            },
            memory};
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
  sorted_.assign(texts_.all().begin(), texts_.all().end());
  texts_.forget_all();
  std::erase(sorted_, "");
  parallel_stable_sort(sorted_, std::less());
}

}  // namespace jfr::filters
