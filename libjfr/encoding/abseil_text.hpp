#pragma once

#include <absl/strings/string_view.h>

#include <string_view>

namespace jfr {

// Debian's Abseil has a string view of its own.
inline absl::string_view for_abseil(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view from_abseil(absl::string_view text) { return {text.data(), text.size()}; }

}  // namespace jfr
