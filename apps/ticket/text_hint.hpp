#pragma once

#include <functional>
#include <string>
#include <vector>

namespace jfr::app {

// Says what takes text files, if one of these is one.
void point_to_bundle(const std::vector<std::string>& names);

// Runs a command that reads only recordings, and does that if it fails.
int pointing_to_bundle(const std::vector<std::string>& names, const std::function<int()>& run);

}  // namespace jfr::app
