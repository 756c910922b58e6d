#pragma once

#include <optional>
#include <string>

#include "apps/batch/batch.hpp"
#include "apps/options/policy_options.hpp"
#include "filters/redaction/report.hpp"

namespace jfr::app {

// The flag --report: one JSON object about a whole run.
class ReportFile {
 public:
  void declare(Flags& flags);

  // Throws UsageError if the report would take the place of a recording, or of a file that the policy reads.
  void check(const PolicyOptions& policy) const;

  // Adds a recording. `members` is more JSON for its object, each with a comma before it.
  void add(const std::string& input_name, const filters::RedactionReport& redactions, std::string_view members);
  // Writes nothing if no recording was added. `members` is more JSON for the whole.
  void write(const std::string& policy_name, const Batch& batch, std::string_view members = {}) const;

  bool is(const std::string& output_name) const;

 private:
  std::optional<std::string> path_;
  Buffer recordings_;
};

}  // namespace jfr::app
