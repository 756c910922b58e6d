#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace jfr::filters {

// What redaction did to one recording. It holds no value from the recording.
struct RedactionReport {
  struct Row {
    std::string rule;
    std::string place;
    std::uint64_t count = 0;
    std::string reason;
  };

  std::vector<Row> replaced;
  std::vector<Row> only_where_named;  // Ordinary text, which was not sought elsewhere.
  std::vector<Row> remaining;         // Where values that a field rule redacted still occur.
  std::vector<std::string> warnings;
  std::set<std::string> idle_rules;  // Those of the user's rule files that replaced nothing.
};

// A line break and an indented line for each row, with the columns aligned.
std::string rows_as_text(const std::vector<RedactionReport::Row>& rows);

}  // namespace jfr::filters
