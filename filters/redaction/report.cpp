#include "filters/redaction/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "libjfr/model/scalars.hpp"

namespace jfr::filters {

std::string rows_as_text(const std::vector<RedactionReport::Row>& rows) {
  std::size_t rule_width = 0;
  std::size_t place_width = 0;
  for (const auto& row : rows) {
    rule_width = std::max(rule_width, row.rule.size());
    place_width = std::max(place_width, row.place.size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("\n  {:<{}}  {:<{}} {:>6}", visible(row.rule), rule_width, visible(row.place), place_width,
                        row.count);
    if (!row.reason.empty()) text += "  " + row.reason;
  }
  return text;
}

}  // namespace jfr::filters
