#pragma once

#include <memory>
#include <vector>

#include "filters/jfrpath/event_condition.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::jfrpath {

// Makes one recording's treatment keep only the events that meet every condition about them. Where the output cannot
// be taken back, `check_first` looks for mistaken names before it is begun.
void add_conditions(Treatment& treatment, const std::vector<EventCondition>& conditions, bool check_first);

}  // namespace jfr::jfrpath
