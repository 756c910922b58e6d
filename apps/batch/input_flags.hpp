#pragma once

#include <exception>
#include <string>

#include "apps/cli/flags.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::app {

// --salvage and --repository. Also lets the process open as many files as a repository needs.
void declare_input_flags(Flags& flags, InputOptions& options);

// Warns of what the readings of an input have found, such as an open chunk.
void warn_of_notes(const Input& input);

// Keeps an output that is made from `input` as private as that, and off its files.
void protect_input(const Input& input, OutputOptions& output);

// The wording for too little memory or too few threads; null for any other error. Allocates nothing.
const char* shortage_in(const std::exception& error);

// An error's message with its remedy.
std::string explain(const std::exception& error, const InputOptions& options = {});

}  // namespace jfr::app
