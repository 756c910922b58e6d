#pragma once

#include <array>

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

  // The key of a new entry with this text.
  std::uint64_t add_constant(const Type& pool, std::string_view text);
  // What Sealer::seal() calls a text's owner. Empty if it has none, or that is not known.
  std::string_view owner_of(const StoredText& stored, std::string& scratch) const;

 private:
  Redaction& redaction_;
  const Chunk& chunk_;
  std::shared_ptr<const MetadataFacts> facts_;
  std::shared_ptr<const BoundRules> field_rules_;
  absl::flat_hash_map<const std::uint8_t*, std::string> field_owners_;  // Of old objects, by the bytes of the name.
  std::mutex mutex_;
  absl::flat_hash_map<std::pair<std::size_t, std::uint64_t>, std::string> added_;  // By type index and key.
};

// Redacts events and constants on one thread. Its counts reach the report when it is destroyed.
class RecordRedactor : public RecordEditor {
 public:
  // An audit checks a seal in its own way, since sealing a pseudonym gives another.
  enum class Seal : std::uint8_t { applied, left_out };

  explicit RecordRedactor(ChunkRedactor& chunk, Seal seal = Seal::applied);
  RecordRedactor(const RecordRedactor&) = delete;
  ~RecordRedactor() override;

  void edit_event(const Type& type, const std::uint8_t* record, Bytes payload, Edits& edits) override;
  void edit_constant(const Type& type, const Constant& constant, Edits& edits) override;
  void verify(Bytes records) override { knowledge_.verifier.verify(records, chunk_); }

  // Counts what the policy would change in a text that belongs to no field.
  void examine(std::string_view text, PlaceIndex place);

 private:
  // Which events of a type are decoded.
  enum class Attention : std::uint8_t { unsifted, always, if_it_passes };

  void edit(const Type& type, Bytes bytes, const RecordSieve* sieve, Edits& edits);
  void apply(const BoundRule& rule, const Type& type, Bytes bytes, Edits& edits);
  bool redact_leaf(const Value& value, const Field* field, Bytes stored, RuleIndex rule, Edits& edits);
  void edit_text(const StoredText& stored, bool may_hold_anything, Edits& edits);
  std::string_view redacted(std::string_view text, const StoredText& stored);
  void edit_number(const Slot& slot, Bytes stored, Edits& edits);
  void store(std::string_view text, const Field* field, Bytes stored, Edits& edits);
  void count(RuleIndex rule, PlaceIndex place);
  void note_remaining(std::string_view text, PlaceIndex place);

  ChunkRedactor& shared_;
  const Chunk& chunk_;
  const CompiledPolicy& policy_;
  const Knowledge& knowledge_;
  std::shared_ptr<TextTools> tools_;
  TextRedactor& texts_;
  TextRedactor::Replace replace_;
  bool leaves_out_seal_;
  bool visits_every_text_;
  std::optional<RecordSieve> sieve_;
  std::vector<Attention> attention_;          // By type index.
  std::vector<const std::uint8_t*> claimed_;  // The fields of the current record that field rules have replaced.
  std::vector<LiteralSet::Match> matches_;
  std::string scratch_;
  std::string name_scratch_;
  std::string first_result_;
  jfrpath::Scratch path_scratch_;
  Counts replaced_;
  Counts remaining_;
  // Entries of replaced_, by place. A field is mostly changed by the same rule in event after event.
  std::array<Counts::value_type*, 16> recent_counts_{};
};

}  // namespace jfr::filters
