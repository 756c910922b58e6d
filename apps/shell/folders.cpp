#include "apps/shell/folders.hpp"

#include <cstdlib>

namespace jfr::app {
namespace {

std::filesystem::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::filesystem::path home() { return "/" / from_environment("HOME"); }

std::filesystem::path xdg_folder(const char* variable, const char* under_home) {
  const std::filesystem::path chosen = from_environment(variable);
  return (chosen.is_absolute() ? chosen : home() / under_home) / "jfr-tool";
}

}  // namespace

std::filesystem::path config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path data_folder() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }
std::filesystem::path state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

std::string with_home(const std::string& path) {
  return path.starts_with("~/") ? home().string() + path.substr(1) : path;
}

}  // namespace jfr::app
