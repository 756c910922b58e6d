#pragma once

#include <exception>
#include <string>

#include "apps/cli/flags.hpp"
#include "libjfr/io/input.hpp"

namespace jfr::app {

// --salvage and --repository. Also lets the process open as many files as a repository needs.
void declare_input_flags(Flags& flags, InputOptions& options);

// Warns of what the readings of an input have found, such as an open chunk.
void warn_of_notes(const Input& input);

// An error's message with its remedy.
std::string explain(const std::exception& error, const InputOptions& options = {});

}  // namespace jfr::app
