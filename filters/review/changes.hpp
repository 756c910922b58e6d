#pragma once

#include <absl/container/flat_hash_map.h>

#include "filters/redaction/redaction.hpp"
#include "filters/review/review.hpp"
#include "filters/review/text_census.hpp"

namespace jfr::filters {

// Says why each mask and pseudonym of a redacted copy is there.
class Changes {
 public:
  explicit Changes(const CompiledPolicy& policy) : policy_(policy) {}

  // The texts of the original, by the policy's own layout.
  void learn(const TextCensus& originals, TextRedactor& texts);
  // Adds a row for each replacement in a text of the copy.
  void explain(const TextCensus::Entry& copy, const std::string& place, const RedactionReport& report,
               std::vector<Review::Row>& rows) const;

 private:
  struct Cause {
    std::size_t position = 0;
    std::string rule;
    std::string trigger;
    std::size_t value_hash = 0;

    auto operator<=>(const Cause&) const = default;
  };

  void learn(const TextCensus::Entry& original, TextRedactor& texts);
  std::vector<Cause> causes_of(std::string_view original, const TextRedactor::Result& result,
                               TextRedactor& texts) const;

  const CompiledPolicy& policy_;
  absl::flat_hash_map<std::string, std::vector<Cause>, TextHash> causes_;  // By place, and new name and text.
  absl::flat_hash_map<std::size_t, std::string> triggers_;                 // By the hash of a value.
};

}  // namespace jfr::filters
