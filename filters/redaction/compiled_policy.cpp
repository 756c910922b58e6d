#include "filters/redaction/compiled_policy.hpp"

#include "filters/redaction/field_rules.hpp"
#include "libjfr/encoding/element_tree.hpp"

namespace jfr::filters {

CompiledPolicy::CompiledPolicy(RuleSet rule_set, PseudonymKey key, KnownValues listed, bool uses_sieve)
    : rules(std::move(rule_set)),
      text(rules, std::move(key), std::move(listed)),
      seal(rules),
      sifts(uses_sieve),
      readers_(
          [this] { return std::make_unique<TextRedactor>(text, nothing_learned_, sifts ? &text.sieve : nullptr); }) {
  for (const FieldRule& rule : rules.fields) selectors.push_back(parse_field_rule(rule));
}

std::string CompiledPolicy::without_listed(std::string_view message) const {
  Findings findings;
  std::vector<LiteralSet::Match> matches;
  Buffer padded;
  padded.append(message);
  text.listed.find(padded.text(), findings, matches, false);
  std::ranges::sort(findings, {}, [](const Finding& finding) { return finding.span.begin; });
  std::string result;
  std::size_t copied = 0;
  for (const Finding& finding : findings) {
    if (finding.span.begin >= copied) result.append(Span{copied, finding.span.begin}.of(message)).append(mask_text);
    copied = std::max(copied, finding.span.end);
  }
  return result.append(message.substr(copied));
}

std::shared_ptr<const MetadataFacts> CompiledPolicy::facts(const Metadata& metadata) const {
  return facts_.get(metadata, [&] {
    MetadataFacts facts{TextLayout(metadata, text, seal, places)};
    for (const Type& type : metadata.types()) {
      facts.code.append(type.name).push_back('\n');
      for (const Field& field : type.fields) facts.code.append(field.name).push_back('\n');
      for (const Setting& setting : type.settings) facts.code.append(setting.name).push_back('\n');
    }
    const auto texts = borrow_reader();
    texts->begin_round();
    const PlaceIndex place = places.of("metadata");
    for (const std::string_view string : metadata.tree().strings) {
      if (texts->learn(string, {}, place, facts.candidates))
        facts.settled.append(string);
      else
        facts.unsettled.push_back(string);
    }
    return facts;
  });
}

TextContext context_of(const StoredText& stored, std::string_view name, TextRedactor& texts) {
  const Slot& slot = stored.slot;
  if (slot.context.reading == Reading::code) return stored.is_code() ? slot.context : TextContext{};
  if (name.empty()) return slot.context;
  const NameVerdict verdict = texts.judge_name(name);
  return verdict.certainty >= slot.context.name.certainty ? TextContext::of(slot.context.reading, verdict)
                                                          : slot.context;
}

}  // namespace jfr::filters
