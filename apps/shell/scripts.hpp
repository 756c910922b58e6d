#pragma once

#include <map>
#include <string>
#include <vector>

namespace jfr::app {

class Interpreter;

// The built-in scripts and the user's, which take precedence. A built-in one has an empty path.
std::map<std::string, std::string> named_scripts();

// `list`, `run NAME [ARG...]`, or a path, a name or `-` and then the arguments.
void run_script_words(Interpreter& shell, std::vector<std::string> words, bool continue_on_error);

}  // namespace jfr::app
