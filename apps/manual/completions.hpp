#pragma once

#include <string>

namespace jfr::app {

std::string bash_completions();
std::string zsh_completions();

}  // namespace jfr::app
