#pragma once

#include <string>
#include <vector>

#include "apps/cli/flags.hpp"

namespace jfr::app {

// --files-from.
void declare_file_lists(Flags& flags, std::vector<std::string>& lists);

// Appends the names in each list, where `-` is standard input: one to a line, or ended by NULs as `find -print0` writes
// them. Throws UsageError if there is no name at all.
void add_listed_names(std::vector<std::string>& names, const std::vector<std::string>& lists);

}  // namespace jfr::app
