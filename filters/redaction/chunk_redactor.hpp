#pragma once

#include "filters/redaction/redaction.hpp"

namespace jfr::filters {

// The redaction of one chunk: what its threads share.
class ChunkRedactor : public ChunkEditor {
 public:
  ChunkRedactor(Redaction& redaction, const Chunk& chunk);

  bool edits(const Type& type) const override;
  std::unique_ptr<RecordEditor> open() override;
  std::shared_ptr<const Buffer> metadata_body() override { return redaction_.edited_metadata(chunk_.metadata())->body; }
  std::vector<AddedConstant> finish() override;

  Redaction& redaction() const { return redaction_; }
  const Chunk& chunk() const { return chunk_; }
  const TextLayout& layout() const { return facts_->layout; }
  const std::vector<BoundRule>& field_rules(const Type& type) const { return (*field_rules_)[type.index]; }
  Scrutiny scrutiny(const Type& type) const { return suspect(type) ? Scrutiny::full : Scrutiny::known; }

  // The key of a new entry with this text. It depends on the text alone, because the JDK takes a key to mean the same
  // in consecutive chunks.
  std::uint64_t add_constant(const Type& pool, std::string_view text);
  // A key that reads as null.
  std::uint64_t unused_key(const Type& pool) const;

 private:
  bool suspect(const Type& type) const { return suspects_ == nullptr || (*suspects_)[type.index]; }

  Redaction& redaction_;
  const Chunk& chunk_;
  std::shared_ptr<const MetadataFacts> facts_;
  std::shared_ptr<const BoundRules> field_rules_;
  const std::vector<bool>* suspects_ = nullptr;  // Null if all are.
  std::mutex mutex_;
  std::map<std::pair<std::size_t, std::uint64_t>, std::string> added_;  // By type index and key.
};

}  // namespace jfr::filters
