#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "filters/text/characters.hpp"
#include "filters/text/rules.hpp"

namespace jfr::filters {

// Derives pseudonyms. People compare them across runs and versions, so the derivation in docs/redaction.md is fixed.
class PseudonymKey {
 public:
  static PseudonymKey random();
  static PseudonymKey from_secret(std::string_view secret);

  // `PREFIX-` and twenty hexadecimal digits; for the prefix `host`, `.invalid` follows.
  std::string pseudonym(std::string_view prefix, std::string_view value) const;

 private:
  std::array<std::uint8_t, 32> bytes_{};
};

// Recognises what redaction itself writes, which is never learned or changed again.
class ReservedTexts {
 public:
  explicit ReservedTexts(const RuleSet& rules);

  // Masks and pseudonyms, in order.
  void find(std::string_view text, std::vector<Span>& spans) const;

  // Whether `span` lies in a rule's fixed text.
  bool in_fixed_text(std::string_view text, Span span) const;

 private:
  std::vector<std::string> prefixes_{"user", "host"};
  std::vector<std::string> fixed_texts_;
};

// In spans that are in order and apart.
inline auto first_ending_after(const std::vector<Span>& spans, std::size_t position) {
  return std::partition_point(spans.begin(), spans.end(), [&](Span span) { return span.end <= position; });
}

}  // namespace jfr::filters
