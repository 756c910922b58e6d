#pragma once

#include <string_view>

#include "apps/shell/interpreter.hpp"

namespace jfr::app {

// Runs a command. If its line ends in `> FILE` or `>> FILE`, what it prints goes there once it has succeeded.
void run_redirected(Interpreter& shell, const ShellCommand& command, std::string_view rest);

}  // namespace jfr::app
