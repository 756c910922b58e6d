#include "jfr/filters/redact.hpp"

#include <fmt/core.h>

#include "filters/api/callback_editor.hpp"
#include "filters/redaction/redactor.hpp"
#include "libjfr/api/write.hpp"

namespace jfr::filters {

PolicyReport redact(Recording& recording, const Destination& destination, const Policy& policy, const Predicate& keep) {
  Treatment treatment;
  const RedactionHandle handle = Redactor(policy).add_to(treatment);
  PolicyReport result{detail::write(recording.source(), destination, keep, std::move(treatment), false)};

  const RedactionReport report = handle.report();
  for (const auto& row : report.replaced) result.replaced.push_back({row.rule, row.place, row.count});
  for (const auto& row : report.only_where_named) {
    result.warnings.push_back(fmt::format("{}: ordinary text is replaced only where it is named", row.place));
  }
  for (const auto& row : report.remaining) {
    result.warnings.push_back(fmt::format("{}: a value that {} redacted remains here", row.place, row.rule));
  }
  result.warnings.insert(result.warnings.end(), report.warnings.begin(), report.warnings.end());
  return result;
}

WriteReport redact(Recording& recording, const Destination& destination, const FieldCallback& callback,
                   const Predicate& keep) {
  return detail::write(recording.source(), destination, keep, {.editor = callback_editor(callback)}, true);
}

}  // namespace jfr::filters
