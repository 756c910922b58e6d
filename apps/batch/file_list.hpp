#pragma once

#include <string>
#include <vector>

namespace jfr::app {

// The names in a file, or in standard input for `-`: one to a line, or ended by NULs as `find -print0` writes them.
std::vector<std::string> read_file_list(const std::string& path);

}  // namespace jfr::app
