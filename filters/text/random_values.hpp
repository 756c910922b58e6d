#pragma once

#include "filters/text/value_judge.hpp"

namespace jfr::filters {

// Finds keys that nothing names in a configuration value: the value itself, an argument, or a part of a URL.
void find_random_values(std::string_view text, RuleIndex rule, NameCache& names, Findings& findings);

}  // namespace jfr::filters
