#include "jfr/filters/redact.hpp"

#include "filters/api/callback_editor.hpp"
#include "libjfr/api/write.hpp"

namespace jfr::filters {

WriteReport redact(Recording& recording, const Destination& destination, const FieldCallback& callback,
                   const Predicate& keep) {
  return detail::write(recording.source(), destination, keep, {.editor = callback_editor(callback)}, true);
}

}  // namespace jfr::filters
