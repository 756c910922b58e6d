#include "jfr/error.hpp"

#include <fmt/core.h>

namespace jfr {

DamagedRecording::DamagedRecording(const Location& where, const std::string& cause)
    : Error(fmt::format("{}: chunk {}, offset {}: {}", where.file, where.chunk + 1, where.offset, cause)) {}

std::string in_event(std::string_view cause, std::string_view type_name) {
  constexpr std::size_t longest_name = 200;
  return fmt::format("{}, in an event of type {}", cause, type_name.substr(0, longest_name));
}

void throw_decode_error(const std::uint8_t* at, const char* cause) { throw DecodeError(at, cause); }

}  // namespace jfr
