#pragma once

#include "filters/text/finding.hpp"

namespace jfr::filters {

// If `program` is a program's name in a command line, finds the secrets among its arguments, as in `mysql -pabc`.
// Returns how far it read.
std::size_t find_command_secrets(std::string_view text, Span program, const CommandRule& rule, Findings& findings);

}  // namespace jfr::filters
