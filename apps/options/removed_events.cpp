#include "apps/options/removed_events.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "apps/cli/messages.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {

void report_removed(const RewriteReport& removal) {
  if (removal.total.removed == 0) return report("No events removed.");
  std::size_t width = 0;
  for (const auto& [name, counts] : removal.types) {
    if (counts.removed > 0) width = std::max(width, name.size());
  }
  report("Removed events:");
  for (const auto& [name, counts] : removal.types) {
    if (counts.removed > 0)
      report(fmt::format("  {:<{}} {}/{}", visible(name), width, counts.removed, counts.removed + counts.kept));
  }
}

std::vector<std::string> warnings_of(const RewriteReport& removal) {
  std::vector<std::string> warnings;
  if (removal.total.kept == 0 && removal.total.removed > 0) {
    warnings.emplace_back("the filters removed every event; the output is one chunk with no events");
  }
  if (const auto count = removal.uninspected.undeclared_events; count > 0) {
    warnings.push_back(fmt::format("dropped {} event(s) of undeclared types, which cannot be inspected", count));
  }
  if (const auto count = removal.uninspected.spare_bytes; count > 0) {
    warnings.push_back(
        fmt::format("dropped {} spare byte(s) after the fields of events, which cannot be inspected", count));
  }
  return warnings;
}

nlohmann::ordered_json removed_as_json(const RewriteReport& removal, const filters::Redactor& redactor) {
  std::map<std::string, std::uint64_t> removed;
  for (const auto& [name, counts] : removal.types)
    if (counts.removed > 0) removed[redactor.without_listed(name)] += counts.removed;
  return {{"removed_events", removed}};
}

}  // namespace jfr::app
