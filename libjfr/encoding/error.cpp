#include "jfr/error.hpp"

#include <fmt/core.h>

namespace jfr {

DamagedRecording::DamagedRecording(const Location& where, const std::string& cause)
    : Error(fmt::format("{}: chunk {}, offset {}: {}", where.file, where.chunk + 1, where.offset, cause)) {}

void throw_decode_error(const std::uint8_t* at, const char* cause) { throw DecodeError(at, cause); }

}  // namespace jfr
