#pragma once

#include <vector>

#include "filters/redaction/redactor.hpp"
#include "libjfr/pipeline/pass.hpp"

namespace jfr::filters {

class RemainingTexts;

// Holds every string of one recording against a policy, also those that no reader would show.
class Audit {
 public:
  struct Result {
    RedactionReport report;                // `replaced` is what the policy would change or drop.
    std::vector<std::string> uninspected;  // A sentence for each kind of bytes that could hide anything.

    bool clean() const { return report.replaced.empty() && uninspected.empty(); }
  };

  // The redactor must take the plain path.
  explicit Audit(const Redactor& redactor);

  std::vector<std::shared_ptr<Pass>> passes() const;
  // A pass to run after those.
  std::shared_ptr<RemainingTexts> remaining_texts() const;
  // After the passes have run.
  Result result() const;

 private:
  class Inspection;

  std::shared_ptr<Redaction> redaction_;
  std::shared_ptr<Inspection> inspection_;
};

}  // namespace jfr::filters
