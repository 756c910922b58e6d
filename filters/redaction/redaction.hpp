#pragma once

#include <map>

#include "filters/redaction/compiled_policy.hpp"
#include "filters/redaction/field_rules.hpp"
#include "filters/redaction/report.hpp"
#include "libjfr/writing/editor.hpp"

namespace jfr::filters {

using Counts = absl::flat_hash_map<std::pair<RuleIndex, PlaceIndex>, std::uint64_t>;

// What the first pass found out about a recording. The second only reads it.
struct Lessons {
  KnownValues known;
  // The texts that field rules redact, tagged with their rule, so that the report can say where else they occur.
  LiteralSet watched;
  // By chunk and type index: whether the detector may find something there.
  std::map<std::uint64_t, std::vector<bool>> suspect_types;
};

// The redaction of one recording.
class Redaction : public Editor {
 public:
  struct EditedMetadata {
    std::shared_ptr<const Buffer> body;  // Null if nothing changes.
    Counts replaced;
  };

  explicit Redaction(std::shared_ptr<const CompiledPolicy> policy);

  const CompiledPolicy& policy() const { return *policy_; }
  FieldRules& field_rules() { return field_rules_; }
  const std::vector<std::shared_ptr<TypeFilter>>& drop_filters() const { return drop_filters_; }

  void learn(Lessons lessons) { lessons_ = std::move(lessons); }
  const Lessons& lessons() const { return lessons_; }

  std::unique_ptr<ChunkEditor> bind(const Chunk& chunk) override;
  std::shared_ptr<const EditedMetadata> edited_metadata(const Metadata& metadata);

  std::shared_ptr<TextRedactor> borrow_texts() { return texts_.borrow(policy_->text, lessons_.known); }

  // Thread-safe.
  void count(const Counts& replaced, const Counts& remaining = {});
  RedactionReport report() const;

 private:
  std::shared_ptr<const CompiledPolicy> policy_;
  FieldRules field_rules_;
  std::vector<std::shared_ptr<TypeFilter>> drop_filters_;
  Lessons lessons_;
  Lender<TextRedactor> texts_;
  MetadataMemo<EditedMetadata> edited_metadata_;
  mutable std::mutex mutex_;

  Counts replaced_;
  Counts remaining_;
};

}  // namespace jfr::filters
