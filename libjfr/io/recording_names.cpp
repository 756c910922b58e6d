#include "libjfr/io/recording_names.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

namespace jfr {
namespace {

bool remove_extension(std::string_view& name, const std::string& extension) {
  const bool present = absl::EndsWithIgnoreCase(std::string(name), extension);
  if (present) name.remove_suffix(extension.size());
  return present;
}

std::string_view without_compression(std::string_view name) {
  for (const char* extension : {".gz", ".gzip", ".zst", ".zstd", ".lz4", ".zip"})
    if (remove_extension(name, extension)) return without_compression(name);
  return name;
}

}  // namespace

bool is_recording_name(std::string_view name) {
  // macOS leaves a `._a.jfr` of attributes beside each `a.jfr` that it packs or copies.
  name = without_compression(name);
  return !name.starts_with("._") && remove_extension(name, ".jfr");
}

bool is_compressed_name(std::string_view name) { return without_compression(name) != name; }

bool is_repository_name(std::string_view name) {
  constexpr std::string_view shortest = "0000_00_00_00_00_00_0";
  std::string shape(name);
  std::replace_if(shape.begin(), shape.end(), absl::ascii_isdigit, '0');
  return shape.starts_with(shortest) && shape.find_first_not_of("0_") == std::string::npos;
}

std::string recording_stem(std::string_view name) {
  constexpr std::size_t longest_extension = 5;
  std::string_view stem = without_compression(name);
  const std::size_t dot = name.rfind('.');
  if (!remove_extension(stem, ".jfr") && stem == name && dot != std::string_view::npos) {
    const std::string_view extension = name.substr(dot + 1);
    if (extension.size() <= longest_extension && std::all_of(extension.begin(), extension.end(), absl::ascii_isalpha))
      stem = name.substr(0, dot);
  }
  return std::string(stem.find_first_not_of('.') == std::string_view::npos ? name : stem);
}

}  // namespace jfr
