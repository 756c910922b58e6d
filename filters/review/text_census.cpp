#include "filters/review/text_census.hpp"

#include <cstring>

#include "filters/redaction/metadata_texts.hpp"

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
    return share(tally.texts);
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
    return share(tally.texts);
  }

 private:
  struct Tally {
    void add(PlaceIndex place, std::string_view name, std::string_view text, const Facts& facts) {
      const KeyHead head{place, static_cast<std::uint32_t>(name.size())};
      key.assign(reinterpret_cast<const char*>(&head), sizeof head).append(name).append(text);
      if (!text.empty()) ++texts.at(key, facts).count;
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

  Delivery share(const Texts& texts) {
    for (const Texts::Entry entry : texts.entries()) {
      Facts first = entry.second;
      first.count = 0;
      pass_.texts_->with_part_of(entry.first,
                                 [&](Texts& part) { part.at(entry.first, first).count += entry.second.count; });
    }
    return {};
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
  take_(*this);
  texts_.reset();
}

void TextCensus::for_each(const Visit& visit) const {
  for (std::size_t index = 0; index < texts_->part_count; ++index) {
    for (const auto& [key, facts] : texts_->part(index).entries()) {
      KeyHead head{};
      std::memcpy(&head, key.data(), sizeof head);
      const std::string_view rest = key.substr(sizeof head);
      visit({head.place, rest.substr(0, head.name_size), rest.substr(head.name_size), facts.context, facts.content,
             facts.is_code, facts.count});
    }
  }
}

}  // namespace jfr::filters
