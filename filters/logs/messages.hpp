#pragma once

#include <optional>

#include "filters/text/characters.hpp"

// A text file is redacted message by message, as a recording is text by text. Detectors read across lines, and take
// the rest of a text where a value does not end. So a message must hold all the lines that belong together, and should
// hold no others. Only the text says where one ends, never the block that it was read in.
namespace jfr::filters {

struct Message {
  enum class Kind : std::uint8_t {
    text,
    // These have a heading, as in a JVM's crash log.
    command_line,
    environment,
    registers,
    memory,
  };

  Span span;  // With its last line end.
  std::uint32_t lines = 0;
  Kind kind = Kind::text;
  std::uint8_t heading_size = 0;
  bool left_open = false;  // A quote or a key in it did not close.
};

// The message that starts at `begin`. `text` is whole lines. Unless it `is_all` there is, there is no answer for a
// message that reaches its end.
std::optional<Message> message_at(std::string_view text, std::size_t begin, bool is_all);

// With its line end.
inline std::string_view line_at(std::string_view text, std::size_t at) {
  const std::size_t end = text.find('\n', at);
  return text.substr(at, end == npos ? npos : end + 1 - at);
}

// A line of a Java stack trace.
bool is_frame(std::string_view line);

}  // namespace jfr::filters
