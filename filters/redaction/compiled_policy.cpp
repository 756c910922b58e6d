#include "filters/redaction/compiled_policy.hpp"

#include "filters/redaction/field_rules.hpp"
#include "libjfr/encoding/element_tree.hpp"

namespace jfr::filters {

CompiledPolicy::CompiledPolicy(RuleSet rule_set, PseudonymKey key, SecretSet listed)
    : rules(std::move(rule_set)), text(rules, key, std::move(listed)) {
  for (const FieldRule& rule : rules.fields) selectors.push_back(parse_field_rule(rule));
}

std::shared_ptr<const MetadataFacts> CompiledPolicy::facts(const Metadata& metadata) const {
  return facts_.get(metadata, [&] {
    MetadataFacts facts{TextLayout(metadata, text.detector, places)};
    for (const Type& type : metadata.types()) {
      facts.code.append(type.name).push_back('\n');
      for (const Field& field : type.fields) facts.code.append(field.name).push_back('\n');
      for (const Setting& setting : type.settings) facts.code.append(setting.name).push_back('\n');
    }
    Scanner scanner(text.detector, Scanner::Goal::everything);
    Findings findings;
    for (const std::string_view string : metadata.tree().strings) {
      facts.strings.append(string).push_back('\n');
      findings.clear();
      scanner.scan(string, {}, findings);
      if (!findings.empty()) facts.suspects.push_back(string);
    }
    return facts;
  });
}

}  // namespace jfr::filters
