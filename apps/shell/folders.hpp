#pragma once

#include <filesystem>
#include <string>

namespace jfr::app {

// Ours, under the XDG base folders. They need not exist.
std::filesystem::path config_folder();
std::filesystem::path data_folder();
std::filesystem::path state_folder();

// Replaces a leading `~/`, as a system shell would have.
std::string with_home(const std::string& path);

}  // namespace jfr::app
