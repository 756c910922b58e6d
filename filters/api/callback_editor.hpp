#pragma once

#include <memory>

#include "jfr/filters/redact.hpp"
#include "libjfr/writing/editor.hpp"

namespace jfr::filters {

// Changes events as a callback says. The callback must outlive it.
std::shared_ptr<Editor> callback_editor(const FieldCallback& callback);

}  // namespace jfr::filters
