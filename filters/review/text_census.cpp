#include "filters/review/text_census.hpp"

#include <cstring>

#include "filters/redaction/metadata_texts.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::filters {
namespace {

struct KeyHead {
  PlaceIndex place;
  std::uint32_t name_size;
};

}  // namespace

class TextCensus::Task : public ChunkTask {
 public:
  Task(TextCensus& pass, const Chunk& chunk, EventSelector selector)
      : pass_(pass), chunk_(chunk), selector_(std::move(selector)), facts_(pass.policy_.facts(chunk.metadata())) {}

  Delivery process(Bytes records) override {
    Tally tally;
    selector_.for_each(records, [&](const Type& type, const Record& event) { gather(type, event.payload(), tally); });
    return deliver(std::move(tally.texts), records.size());
  }

  Delivery finish() override {
    Tally tally;
    for (const Type& type : chunk_.metadata().types())
      for (const Constant& constant : chunk_.constants(type)) gather(type, constant.value(), tally);
    const PlaceIndex place = pass_.policy_.places.of("metadata");
    Element root = chunk_.metadata().tree().root;
    for_each_metadata_text(root, [&](std::string_view& text, MetadataRole role) {
      if (role != MetadataRole::number)
        tally.add(place, {}, text, {{}, Content::constant, role != MetadataRole::text, 0});
    });
    return deliver(std::move(tally.texts), 0);
  }

 private:
  struct Tally {
    void add(PlaceIndex place, std::string_view name, std::string_view text, const Facts& facts) {
      const KeyHead head{place, static_cast<std::uint32_t>(name.size())};
      key.assign(reinterpret_cast<const char*>(&head), sizeof head).append(name).append(text);
      if (!text.empty()) ++texts.try_emplace(key, facts).first->second.count;
    }

    Texts texts;
    std::string key;
    std::string name;
    std::string text;
  };

  void gather(const Type& type, Bytes bytes, Tally& tally) const {
    facts_->layout.for_each_text(type, bytes, [&](const StoredText& stored) {
      const Slot& slot = stored.slot;
      if (slot.field == nullptr || &type == facts_->layout.symbols()) return;
      const bool is_pair = slot.sibling != nullptr && slot.content < Content::class_name;
      const std::string_view text = stored.text(chunk_, tally.text);
      const bool is_code = slot.context.reading == Reading::code && !is_library_path(text);
      tally.add(slot.place, is_pair ? stored.sibling_value(chunk_).text(tally.name) : "", text,
                {slot.context, slot.content, is_code, 0});
    });
  }

  Delivery deliver(Texts texts, std::size_t memory) {
    return {[this, texts = std::move(texts)] {
              for (const auto& [key, facts] : texts)
                if (const auto [entry, added] = pass_.texts_.try_emplace(key, facts); !added)
                  entry->second.count += facts.count;
            },
            memory};
  }

  TextCensus& pass_;
  const Chunk& chunk_;
  EventSelector selector_;
  std::shared_ptr<const MetadataFacts> facts_;
};

std::unique_ptr<ChunkTask> TextCensus::read(const Chunk& chunk, EventSelector selector) {
  return std::make_unique<Task>(*this, chunk, std::move(selector));
}

void TextCensus::conclude() {
  const Texts texts = std::exchange(texts_, {});
  std::vector<Entry> entries;
  entries.reserve(texts.size());
  std::map<PlaceIndex, std::string> places;
  for (const auto& [key, facts] : texts) {
    KeyHead head{};
    std::memcpy(&head, key.data(), sizeof head);
    const std::string_view rest = std::string_view(key).substr(sizeof head);
    entries.push_back({head.place, rest.substr(0, head.name_size), rest.substr(head.name_size), facts.context,
                       facts.content, facts.is_code, facts.count});
    if (!places.contains(head.place)) places[head.place] = policy_.places.name(head.place);
  }
  parallel_stable_sort(entries, [&](const Entry& a, const Entry& b) {
    return a.place == b.place ? std::tie(a.name, a.text) < std::tie(b.name, b.text)
                              : places.at(a.place) < places.at(b.place);
  });
  take_(entries);
}

}  // namespace jfr::filters
