#pragma once

#include "filters/jfrpath/syntax.hpp"
#include "filters/redaction/text_layout.hpp"
#include "filters/text/text_redactor.hpp"
#include "libjfr/reading/metadata_memo.hpp"

namespace jfr::filters {

// What a policy makes of one metadata, whatever recording that is in.
struct MetadataFacts {
  TextLayout layout;
  std::string code;                        // The names of types and fields, a line for each.
  std::string strings;                     // Its whole string table, likewise.
  std::vector<std::string_view> suspects;  // Its strings in which the detector finds something.
};

// All that recordings share in a run.
struct CompiledPolicy {
  CompiledPolicy(RuleSet rule_set, PseudonymKey key, SecretSet listed);

  std::shared_ptr<const MetadataFacts> facts(const Metadata& metadata) const;

  const RuleSet rules;
  const TextRules text;
  std::vector<jfrpath::Selector> selectors;  // One for each field rule.
  mutable Places places;

 private:
  mutable MetadataMemo<MetadataFacts> facts_;
};

}  // namespace jfr::filters
