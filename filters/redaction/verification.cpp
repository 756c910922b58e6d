#include "filters/redaction/verification.hpp"

#include <fmt/core.h>

#include "filters/redaction/metadata_texts.hpp"
#include "libjfr/reading/checkpoint.hpp"

namespace jfr::filters {
namespace {

// Decodes a record in which the search had a hit.
class Inspection {
 public:
  Inspection(const Chunk& chunk, const CompiledPolicy& policy, TextRedactor& texts)
      : chunk_(chunk), policy_(policy), facts_(policy.facts(chunk.metadata())), texts_(texts) {}

  void inspect(const Record& record) {
    if (record.type_id == Record::metadata_id) {
      ElementTree tree = ElementTree::decode(metadata_body(record));
      for_each_metadata_text(tree.root, [&](std::string_view& text, MetadataRole role) {
        if (role != MetadataRole::number && texts_.leaks(text, role != MetadataRole::text)) fail("the metadata");
      });
    } else if (record.type_id == Record::checkpoint_id) {
      for_each_constant(record, chunk_.metadata(),
                        [&](const Type& type, std::uint64_t /*key*/, Bytes value) { inspect(type, value); });
    } else {
      inspect(*chunk_.metadata().event_type(record.type_id), record.payload());
    }
  }

 private:
  void inspect(const Type& type, Bytes bytes) {
    facts_->layout.for_each_text(type, bytes, [&](const StoredText& stored) {
      if (stored.in_pool() || !texts_.leaks(stored.string.text(scratch_), stored.is_code())) return;
      const std::string place = policy_.places.name(stored.slot.place);
      fail(texts_.redact(place, {}, Scrutiny::listed).value_or(place));
    });
  }

  [[noreturn]] void fail(std::string_view place) const {
    throw Error(
        fmt::format("{}: chunk {}: a secret is still in {} after redaction, so the chunk was not written; drop "
                    "those events with --exclude-events",
                    chunk_.location().file, chunk_.location().chunk + 1, place));
  }

  const Chunk& chunk_;
  const CompiledPolicy& policy_;
  std::shared_ptr<const MetadataFacts> facts_;
  TextRedactor& texts_;
  std::string scratch_;
};

}  // namespace

void verify_records(Bytes records, const Chunk& chunk, const CompiledPolicy& policy, const KnownValues& known,
                    TextRedactor& texts) {
  std::vector<LiteralSet::Match> hits;
  known.secrets().find_stored(records, hits);
  policy.text.listed.find_stored(records, hits);
  if (hits.empty()) return;
  std::sort(hits.begin(), hits.end(), [](const auto& a, const auto& b) { return a.begin < b.begin; });
  Inspection inspection(chunk, policy, texts);
  auto hit = hits.begin();
  for (const Record& record : Records(records)) {
    const auto first = hit;
    while (hit != hits.end() && records.data() + hit->begin < record.end) ++hit;
    if (hit != first) inspection.inspect(record);
    if (hit == hits.end()) break;
  }
}

}  // namespace jfr::filters
