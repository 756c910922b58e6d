#pragma once

#include <memory>
#include <span>
#include <string>

#include "filters/jfrpath/syntax.hpp"
#include "jfr/metadata.hpp"

namespace jfr::app {

// The selected types with their fields, and those of the fields' types, to `depth` levels. Throws QueryError.
std::string type_trees(const jfrpath::Selector& selector, std::span<const std::shared_ptr<const Metadata>> metadata,
                       std::size_t depth);

}  // namespace jfr::app
