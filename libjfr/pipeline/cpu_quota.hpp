#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace jfr {

// How many processors' worth of time this process's control groups allow it, rounded up. Nothing if there is no limit.
// `root` holds `proc` and `sys`.
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace jfr
