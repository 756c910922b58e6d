#pragma once

#include <nlohmann/json_fwd.hpp>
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

  // Adds a recording, with the members of the object `more`.
  void add(const std::string& input_name, const filters::RedactionReport& redactions,
           const nlohmann::ordered_json& more);
  // Writes nothing if no recording was added. The members of `more` are about the whole.
  void write(PolicyOptions& policy, const OutputOptions& options, const nlohmann::ordered_json& more) const;

  const std::optional<std::string>& path() const { return path_; }
  bool is(const std::string& output_name) const;

 private:
  std::optional<std::string> path_;
  std::vector<std::string> recordings_;  // As JSON.
};

}  // namespace jfr::app
