#include "filters/text/text_rules.hpp"

#include "filters/text/decoding.hpp"

namespace jfr::filters {
namespace {

// Every detector that a policy has. Their order does not matter: all read the same text, and overlaps are joined.
std::vector<Detector> detectors_of(const RuleSet& rules, const NameJudge& names, const Patterns& patterns) {
  std::vector<Detector> all;
  if (!rules.names.empty()) all.push_back(named_values(names));
  if (!rules.tokens.empty()) all.push_back(known_tokens(rules.tokens));
  if (!rules.commands.empty()) all.push_back(command_options(rules));
  if (!rules.quotes.empty()) all.push_back(quoting_messages(rules));
  if (!rules.hidden_code.empty() && !rules.seal.is_on) all.push_back(hidden_code(rules));
  for (const ShapeRule& shape : rules.shapes) all.push_back(shape_detectors[shape.detector].make(shape.rule));
  std::ranges::move(patterns.detectors(), std::back_inserter(all));
  return all;
}

Sieve sieve_of(const std::vector<Detector>& detectors) {
  const std::array<Needs, TextRules::first_detector> steps{escape_needs(), unbroken_stretch_needs()};
  std::vector<const Needs*> needs;
  needs.reserve(steps.size() + detectors.size());
  for (const Needs& step : steps) needs.push_back(&step);
  for (const Detector& detector : detectors) needs.push_back(&detector.needs);
  return Sieve(needs);
}

}  // namespace

TextRules::TextRules(const RuleSet& rule_set, PseudonymKey pseudonym_key, KnownValues listed_by_user)
    : rules(rule_set),
      words(rules.vocabulary),
      names(rules),
      patterns(rules),
      reserved(rules),
      key(std::move(pseudonym_key)),
      listed(std::move(listed_by_user)),
      detectors(detectors_of(rules, names, patterns)),
      sieve(sieve_of(detectors)) {}

}  // namespace jfr::filters
