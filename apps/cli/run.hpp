#pragma once

#include <string>
#include <vector>

namespace jfr::app {

// Runs a command line, given without the program's name. Reports any error, and returns the exit status.
int run(std::vector<std::string> arguments);

}  // namespace jfr::app
