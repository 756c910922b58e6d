#pragma once

#include <string>

#include "apps/cli/command.hpp"

namespace jfr::app {

std::string program_help();
// In brief, it has no description or examples.
std::string command_help(const CommandInfo& info, bool brief);

}  // namespace jfr::app
