#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "apps/batch/discovery.hpp"

namespace jfr::app {

// `a-scrubbed.jfr` beside `a.jfr`, `a.jfr.gz`, `a.zip` or the repository `a`. A stream goes to standard output.
std::string name_beside(const Found& recording);

// One name for each recording. Throws if two would collide, or if one is an input.
std::vector<std::string> names_under(const std::filesystem::path& folder, const Discovery& discovery,
                                     const std::string& extension);

// Whether a file of this name would be `output`, or be in that folder.
bool lies_in(const std::string& file, const std::string& output);

}  // namespace jfr::app
