#pragma once

#include <map>

#include "filters/redaction/field_rules.hpp"
#include "filters/redaction/report.hpp"
#include "filters/redaction/sealer.hpp"
#include "filters/redaction/verifier.hpp"
#include "libjfr/writing/editor.hpp"

namespace jfr::filters {

using Counts = absl::flat_hash_map<std::pair<RuleIndex, PlaceIndex>, std::uint64_t>;

// What one or more inputs teach in their first reading.
struct Notes {
  void add(const Notes& later);
  void add_code(std::string_view name, std::uint64_t hash);

  Candidates candidates;
  Candidates redacted_fields;  // The texts that field rules redact, so that the report can say where else they occur.
  std::string code;            // The distinct names of code, a line for each.
  absl::flat_hash_set<std::uint64_t> code_hashes;
};

// The tables that are made from the notes. The second reading only reads them.
struct Knowledge {
  Knowledge(const CompiledPolicy& policy, Notes notes);

  const std::vector<std::string> warnings;
  const KnownValues learned;
  const LiteralSet redacted_fields;  // Tagged with their rules.
  const Verifier verifier;
  // For the learned and the listed values. Null if there are none, and on the plain path.
  const std::unique_ptr<const Sieve> sieve;
};

// What one thread edits texts with.
struct TextTools {
  TextTools(const CompiledPolicy& policy, const Knowledge& knowledge)
      : texts(policy.text, knowledge.learned, policy.sifts ? &policy.text.sieve : nullptr), sealer(policy) {}

  TextRedactor texts;
  Sealer sealer;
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
  // For the second reading. Nothing on the plain path.
  std::optional<RecordSieve> sieve_for(const Chunk& chunk) const;
  VerdictCache& verdicts() { return verdicts_; }
  static std::string identity_of(const Chunk& chunk);
  FieldRules& field_rules() { return field_rules_; }
  const std::vector<std::shared_ptr<TypeFilter>>& drop_filters() const { return drop_filters_; }

  // Before the second reading. Several recordings may share what they taught.
  void know(std::shared_ptr<const Knowledge> knowledge) { knowledge_ = std::move(knowledge); }
  const Knowledge& knowledge() const { return *knowledge_; }

  std::unique_ptr<ChunkEditor> bind(const Chunk& chunk) override;
  std::shared_ptr<const EditedMetadata> edited_metadata(const Metadata& metadata);
  // Changes the tree, and adds to `replaced`.
  void edit_elements(ElementTree& tree, PlaceIndex place, Counts& replaced, bool renames = true);

  std::shared_ptr<TextTools> borrow_tools() { return tools_.borrow(); }

  // Thread-safe.
  void count(const Counts& replaced, const Counts& remaining = {});
  RedactionReport report() const;

 private:
  std::shared_ptr<const CompiledPolicy> policy_;
  FieldRules field_rules_;
  std::vector<std::shared_ptr<TypeFilter>> drop_filters_;
  std::shared_ptr<const Knowledge> knowledge_;
  VerdictCache verdicts_;
  ObjectPool<TextTools> tools_;
  MetadataMemo<EditedMetadata> edited_metadata_;
  mutable std::mutex mutex_;
  Counts replaced_;
  Counts remaining_;
};

}  // namespace jfr::filters
