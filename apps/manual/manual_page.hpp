#pragma once

#include <string>

namespace jfr::app {

// jfr-tool(1), in roff.
std::string manual_page();

}  // namespace jfr::app
