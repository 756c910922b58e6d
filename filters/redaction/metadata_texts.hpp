#pragma once

#include <absl/functional/function_ref.h>

#include "filters/text/text_redactor.hpp"
#include "libjfr/encoding/element_tree.hpp"

namespace jfr::filters {

enum class MetadataRole : std::uint8_t {
  number,      // An id or a switch that happens to be stored as text.
  vocabulary,  // A name that readers rely on, such as `field` or `java.lang.String`.
  code,
  text,
};

// Visits the names and values of all elements and attributes. The visitor may change them.
void for_each_metadata_text(Element& root, absl::FunctionRef<void(std::string_view&, MetadataRole)> visit);

// Returns the rule of each replacement.
std::vector<RuleIndex> redact_elements(ElementTree& tree, TextRedactor& texts, TextRedactor::Replace replace);

}  // namespace jfr::filters
