#pragma once

#include <string_view>

// All but print() go to standard error, and end the line. Callers pass a recording's text through visible().
namespace jfr::app {

void configure_messages(bool quiet, bool verbose);

void detail(std::string_view text);  // Only with --verbose.
void report(std::string_view text);  // Not with --quiet.
void warn(std::string_view text);
void complain(std::string_view text);

// A result, to standard output.
void print(std::string_view text);

}  // namespace jfr::app
