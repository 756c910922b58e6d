#pragma once

#include <span>

#include "filters/selection/filter_list.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::filters {

// Adds the lists to one recording's treatment. Where the output cannot be taken back, as on a pipe, `check_first`
// looks for typos before it is begun.
void add_filters(Treatment& treatment, std::span<const FilterList> lists, bool check_first);

}  // namespace jfr::filters
