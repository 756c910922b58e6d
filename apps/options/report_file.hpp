#pragma once

#include <optional>
#include <string>

#include "apps/batch/batch.hpp"
#include "filters/redaction/report.hpp"

namespace jfr::app {

// The flag --report: one JSON object about a whole run.
class ReportFile {
 public:
  void declare(Flags& flags);

  // Adds a recording. `members` is more JSON for its object, each with a comma before it.
  void add(const std::string& input_name, const filters::RedactionReport& redactions, std::string_view members);
  void write(const std::string& policy_name, const Batch& batch) const;

  bool is(const std::string& output_name) const;

 private:
  std::optional<std::string> path_;
  Buffer recordings_;
};

}  // namespace jfr::app
