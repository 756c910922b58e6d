#include "filters/redaction/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "libjfr/model/scalars.hpp"

namespace jfr::filters {
namespace {

void put_rows(Buffer& out, std::string_view name, const std::vector<RedactionReport::Row>& rows) {
  out.append(fmt::format("\"{}\":[", name));
  for (const RedactionReport::Row& row : rows) {
    out.append(&row == rows.data() ? "{\"rule\":" : ",{\"rule\":");
    put_json_string(out, row.rule);
    out.append(",\"place\":");
    put_json_string(out, row.place);
    if (!row.reason.empty()) {
      out.append(",\"reason\":");
      put_json_string(out, row.reason);
    }
    out.append(fmt::format(",\"count\":{}}}", row.count));
  }
  out.append("],");
}

}  // namespace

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

void put_json_members(Buffer& out, const RedactionReport& report) {
  put_rows(out, "replaced", report.replaced);
  put_rows(out, "only_where_named", report.only_where_named);
  put_rows(out, "remaining", report.remaining);
  out.append("\"warnings\":[");
  for (const std::string& warning : report.warnings) {
    if (&warning != report.warnings.data()) out.push_back(',');
    put_json_string(out, warning);
  }
  out.push_back(']');
}

}  // namespace jfr::filters
