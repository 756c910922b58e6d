#pragma once

#include <string>
#include <string_view>

namespace jfr {

// All of these take a name without its folders, and ignore the case of extensions.

// `a.jfr`, or that with `.gz`, `.zst`, `.lz4` or `.zip` after it.
bool is_recording_name(std::string_view name);

bool is_compressed_name(std::string_view name);

// `yyyy_MM_dd_HH_mm_ss_<pid>`, as a JVM names the folder of its chunk files.
bool is_repository_name(std::string_view name);

// "a" for `a.jfr`, `a.jfr.gz`, `a.zip` and `a.bin`. A number after the last dot is no extension.
std::string recording_stem(std::string_view name);

}  // namespace jfr
