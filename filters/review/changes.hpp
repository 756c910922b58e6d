#pragma once

#include <map>

#include "filters/redaction/redaction.hpp"
#include "filters/review/review.hpp"
#include "filters/review/text_census.hpp"

namespace jfr::filters {

// Says why each mask and pseudonym of a redacted copy is there.
class Changes {
 public:
  explicit Changes(const CompiledPolicy& policy) : policy_(policy) {}

  // The texts of the original, by the policy's own layout.
  void learn(const std::vector<TextCensus::Entry>& originals, TextRedactor& texts);
  // Adds a row for each replacement in a text of the copy.
  void explain(const TextCensus::Entry& copy, const std::string& place, const RedactionReport& report,
               std::vector<Review::Row>& rows) const;

 private:
  struct Cause {
    std::size_t position = 0;
    std::string rule;
    std::string trigger;
    std::size_t value_hash = 0;
  };

  std::vector<Cause> causes_of(std::string_view original, const TextRedactor::Result& result,
                               TextRedactor& texts) const;

  const CompiledPolicy& policy_;
  std::map<std::array<std::string, 3>, std::vector<Cause>> causes_;  // By place, and new name and text.
  std::map<std::size_t, std::string> triggers_;                      // By the hash of a value.
};

}  // namespace jfr::filters
