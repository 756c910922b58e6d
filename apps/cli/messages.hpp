#pragma once

#include <functional>
#include <string>
#include <string_view>

// All but print() go to standard error, and end the line. They show other control characters as escapes.
namespace jfr::app {

void configure_messages(bool quiet, bool verbose);
// Every later message goes through `censor`.
void censor_messages(std::function<std::string(std::string_view)> censor);

void detail(std::string_view text);  // Only with --verbose.
void report(std::string_view text);  // Not with --quiet.
void warn(std::string_view text);
void complain(std::string_view text);

// A line at the foot of the terminal, until the next status or message. Empty text removes it.
void show_status(std::string_view text);

// A result, to standard output.
void print(std::string_view text);

}  // namespace jfr::app
