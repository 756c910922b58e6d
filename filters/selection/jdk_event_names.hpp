#pragma once

#include <string>
#include <vector>

namespace jfr::filters {

// The events that some JDK from 7 to 25 declares.
std::vector<std::string> jdk_event_names();

}  // namespace jfr::filters
