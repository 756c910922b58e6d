#pragma once

#include "libjfr/io/output.hpp"

namespace jfr {

enum class Compression { none, gzip, zstd };

// What the name's extension asks for.
Compression compression_for(const std::filesystem::path& path);

// Compresses blocks of a fixed size side by side, so the bytes depend on neither the threads nor the calls to write().
std::unique_ptr<Output> compressed_output(std::unique_ptr<Output> target, Compression compression);

}  // namespace jfr
