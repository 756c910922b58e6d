#pragma once

#include "filters/text/known_values.hpp"
#include "filters/text/patterns.hpp"
#include "filters/text/pseudonyms.hpp"

namespace jfr::filters {

// All that a run knows about text before it has read its input. Threads share it.
class TextRules {
 public:
  // The steps that are no detectors have the first bits of a DetectorSet.
  enum Step : std::uint8_t { escapes, base64, first_detector };

  // Keeps a reference to `rules`. Throws if an expression is not valid.
  TextRules(const RuleSet& rule_set, PseudonymKey pseudonym_key, KnownValues listed_by_user);

  // Whether it can find anything in a text.
  bool empty() const { return detectors.empty() && listed.empty(); }

  const RuleSet& rules;
  const Lexicon words;
  const NameJudge names;
  const Patterns patterns;
  const ReservedTexts reserved;
  const PseudonymKey key;
  const KnownValues listed;
  const std::vector<Detector> detectors;  // Those of `patterns` come last.
  const Sieve sieve;                      // For all that. Known values are sought in every text that it passes.
};

}  // namespace jfr::filters
