#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace jfr {

// What the libraries throw. The message is for the user, and quotes no text of a recording but a type's name.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A place in a recording. The offset counts uncompressed bytes from the start of the file.
struct Location {
  std::string file;
  std::uint64_t chunk = 0;  // From 0; messages count from 1.
  std::uint64_t offset = 0;
};

// A recording breaks the format's rules, or one of our limits, at a known place.
class DamagedRecording : public Error {
 public:
  DamagedRecording(const Location& where, const std::string& cause);
};

// Thrown by decoders, which know an address but no file. Chunk::locate() turns it into a DamagedRecording.
class DecodeError : public Error {
 public:
  DecodeError(const std::uint8_t* at, const std::string& cause) : Error(cause), at_(at) {}
  const std::uint8_t* at() const { return at_; }

 private:
  const std::uint8_t* at_;
};

// A cause, with the type of the event that has it.
std::string in_event(std::string_view cause, std::string_view type_name);

// Out of line, so that the checks in hot loops stay small.
[[noreturn]] void throw_decode_error(const std::uint8_t* at, const char* cause);

}  // namespace jfr
