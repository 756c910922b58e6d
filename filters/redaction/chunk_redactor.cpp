#include "filters/redaction/chunk_redactor.hpp"

#include <xxhash.h>

#include "filters/redaction/record_redactor.hpp"
#include "libjfr/encoding/encode.hpp"

namespace jfr::filters {
namespace {

// JVMs count their keys up from small numbers, and some readers keep only 31 bits.
constexpr std::uint64_t first_new_key = 1 << 30;

}  // namespace

ChunkRedactor::ChunkRedactor(Redaction& redaction, const Chunk& chunk)
    : redaction_(redaction),
      chunk_(chunk),
      facts_(redaction.policy().facts(chunk.metadata())),
      field_rules_(redaction.field_rules().bind(chunk)) {
  const auto& by_chunk = redaction.lessons().suspect_types;
  const auto noted = by_chunk.find(chunk.location().chunk);
  if (noted != by_chunk.end() && noted->second.size() == chunk.metadata().types().size()) suspects_ = &noted->second;
}

bool ChunkRedactor::edits(const Type& type) const {
  if (!field_rules(type).empty()) return true;
  const Lessons& lessons = redaction_.lessons();
  const bool listed = !redaction_.policy().text.listed.empty();

  return layout().has_text(type) && (suspect(type) || listed || redaction_.policy().text.detector.has_shapes() ||
                                     !lessons.known.empty() || !lessons.watched.empty());
}

std::unique_ptr<RecordEditor> ChunkRedactor::open() { return std::make_unique<RecordRedactor>(*this); }

std::uint64_t ChunkRedactor::add_constant(const Type& pool, std::string_view text) {
  Buffer value;
  put_string(value, text);
  const std::lock_guard lock(mutex_);
  for (std::uint64_t attempt = 0;; ++attempt) {
    const std::uint64_t key = first_new_key | XXH3_64bits_withSeed(text.data(), text.size(), attempt) % first_new_key;
    if (chunk_.find_constant(pool, key) != nullptr) continue;
    if (added_.try_emplace({pool.index, key}, value.text()).first->second == value.text()) return key;
  }
}

std::uint64_t ChunkRedactor::unused_key(const Type& pool) const {
  std::uint64_t key = chunk_.find_constant(pool, 0) == nullptr ? 0 : first_new_key - 1;
  while (chunk_.find_constant(pool, key) != nullptr) --key;
  return key;
}

std::vector<AddedConstant> ChunkRedactor::finish() {
  redaction_.count(redaction_.edited_metadata(chunk_.metadata())->replaced);
  std::vector<AddedConstant> constants;
  constants.reserve(added_.size());
  for (const auto& [entry, value] : added_)
    constants.push_back({&chunk_.metadata().types()[entry.first], entry.second, value});
  return constants;
}

}  // namespace jfr::filters
