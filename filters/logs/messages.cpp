#include "filters/logs/messages.hpp"

#include <array>
#include <utility>

#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

using Kind = Message::Kind;

// So many lines after a log entry or an exception are its message, whatever they look like.
constexpr std::uint32_t lines_of_an_entry = 200;
// Past this, a quote was a stray one, and a document is cut between its items.
constexpr std::size_t long_message = 1 << 20;

struct Heading {
  std::string_view start;
  Kind kind;
  bool leads = false;  // As a log entry does.
};

constexpr std::array headings{
    Heading{"Command Line: ", Kind::command_line},
    Heading{"CommandLine flags: ", Kind::command_line},
    Heading{"Picked up JAVA_TOOL_OPTIONS: ", Kind::command_line},
    Heading{"Picked up _JAVA_OPTIONS: ", Kind::command_line},
    Heading{"NOTE: Picked up JDK_JAVA_OPTIONS: ", Kind::command_line},
    Heading{"jvm_flags: ", Kind::command_line},
    Heading{"jvm_args: ", Kind::command_line, true},
    Heading{"java_command: ", Kind::command_line, true},
    Heading{"Environment Variables:", Kind::environment},
    Heading{"Registers:", Kind::registers},
    Heading{"Register to memory mapping:", Kind::memory},
    Heading{"Stack slot to memory mapping:", Kind::memory},
    Heading{"Top of Stack: (sp=", Kind::memory},
    Heading{"Instructions: (pc=", Kind::memory},
    Heading{"[Constant Pool]", Kind::memory},
    Heading{"[MachCode]", Kind::memory},
    // These only end the others.
    Heading{"[/MachCode]", Kind::text},
    Heading{"java_class_path ", Kind::text},
    Heading{"Stack: [0x", Kind::text},
    Heading{"Native frames: (", Kind::text},
    Heading{"Compiled method (", Kind::text},
    Heading{"Current CompileTask:", Kind::text},
    Heading{"VM_Operation (0x", Kind::text},
    Heading{"Lock stack of current Java thread", Kind::text},
    Heading{"---------------  ", Kind::text},
};

const Heading* heading_of(std::string_view line) {
  if (is_space(line[0]) || is_digit(line[0])) return nullptr;
  for (const Heading& heading : headings)
    if (heading.start[0] == line[0] && line.starts_with(heading.start)) return &heading;
  return nullptr;
}

// In a shape, `0` is a digit, `9` any number of them, and `a` a letter.
[[gnu::always_inline]] inline bool has_shape(std::string_view line, std::string_view shape) {
  std::size_t at = 0;
  for (const char wanted : shape) {
    const char c = char_at(line, at++);
    if (is_digit(wanted) ? !is_digit(c) : wanted == 'a' ? !is_letter(c) : c != wanted) return false;
    if (wanted == '9') at = skip(line, at, is_digit);
  }
  return true;
}

bool starts_with_time_or_level(std::string_view line) {
  if (is_digit(char_at(line, 0))) {
    return has_shape(line, "9-00-9 9:") || has_shape(line, "9-00-9T") || has_shape(line, "9:00:00") ||
           has_shape(line, "9.000s") || has_shape(line, "9.000: ") || has_shape(line, "9-aaa-9 9:") ||
           has_shape(line, "9/9/9 9:") || has_shape(line, "9.9.9 9:") || has_shape(line, "9.9.9.9 - ");
  }
  const std::string_view word = line.substr(0, skip(line, 0, is_upper));
  if (word.size() == 1)
    return has_shape(line, "a0000 00:") || has_shape(line, "aaa 9, 0000 9:") || has_shape(line, "aaa 00 00:");
  constexpr std::array<std::string_view, 9> levels{"TRACE", "DEBUG",  "INFO",  "WARN", "WARNING",
                                                   "ERROR", "SEVERE", "FATAL", "FINE"};
  return word.size() >= 4 && is_one_of(char_at(line, word.size()), " :]") && std::ranges::count(levels, word) > 0;
}

bool starts_entry(std::string_view line) {
  if (line.starts_with("\x1b[")) line.remove_prefix(std::min(line.find('m'), line.size() - 1) + 1);  // A colour.
  if (!line.starts_with('[')) return starts_with_time_or_level(line);
  const std::size_t after_thread = line.substr(0, 100).find("] ");
  return starts_with_time_or_level(line.substr(1)) ||
         (after_thread != npos && starts_with_time_or_level(line.substr(after_thread + 2)));
}

bool starts_exception(std::string_view line) {
  const std::string_view first = line.substr(0, word_end(line, 0));
  return line.starts_with("Caused by: ") || line.starts_with("Exception in thread ") || first.ends_with("Exception:") ||
         first.ends_with("Error:");
}

bool is_opening_tag(std::string_view line) {
  return line.starts_with('<') && line.ends_with('>') && !line.ends_with("/>") && !contains(line, "</");
}

// Whether the syntax of two lines joins them, or SMTP's prompt for a credential. `previous` is trimmed, and neither is
// blank.
bool joins(std::string_view previous, std::string_view line) {
  constexpr std::size_t wrapped_base64 = 60;
  const std::size_t end = previous.size();
  return is_one_of(line[0], " \t)]}(,=|'") || line.starts_with("</") || line.starts_with("<value") ||
         is_one_of(previous.back(), ",:=([{\\|") || is_opening_tag(previous) || previous.starts_with("334 ") ||
         end - skip_back(previous, end, is_base64, wrapped_base64) == wrapped_base64 ||
         is_sql_word(line.substr(0, skip(line, 0, is_name_char))) ||
         is_sql_word(previous.substr(skip_back(previous, end, is_name_char, 16)));
}

bool joins_in_long_document(std::string_view previous, std::string_view line) {
  const bool closes_item = is_one_of(previous[0], "}]") || previous.starts_with("</");
  const bool is_row = line[0] == '(' || previous.ends_with("),");
  return is_row || (is_blank(line[0]) && !closes_item);
}

// Follows quotes and the armour of keys from line to line.
class OpenValues {
 public:
  bool any() const { return quote_ != 0 || in_key_; }

  void read(std::string_view line) {
    if (points_at_snippet(line)) quote_ = 0;
    if (const std::size_t begin = line.rfind("-----BEGIN "); begin != npos || in_key_)
      in_key_ = line.find("-----END ", begin == npos ? 0 : begin) == npos;
    for (std::size_t at = 0; (at = skip(line, at, [](char c) { return !is_one_of(c, "\"'\\"); })) < line.size(); ++at) {
      if (line[at] == '\\')
        ++at;
      else if (quote_ == 0 && !is_apostrophe(line, at))
        quote_ = line[at];
      else if (line[at] == quote_ && char_at(line, at + 1) == quote_ && char_at(line, at - 1) != quote_)
        ++at;
      else if (line[at] == quote_ && !is_word_char(char_at(line, at + 1)))
        quote_ = 0;
    }
  }

 private:
  // But SQL has `N'abc'`.
  static bool is_apostrophe(std::string_view line, std::size_t at) {
    const char before = char_at(line, at - 1);
    return is_word_char(before) && (!is_one_of(before, "NE") || is_word_char(char_at(line, at - 2)));
  }

  char quote_ = 0;
  bool in_key_ = false;
};

// Decides for one line after another whether it belongs to a message.
class Extent {
 public:
  Extent(Message& message, std::string_view first, bool leads)
      : message_(message), first_(first), previous_(first), leads_(leads) {}

  bool takes(std::string_view line) {
    const bool is_empty = all_are(line, is_space);
    if (is_empty ? message_.kind == Kind::environment && !is_open() : !belongs(line)) return false;
    after_empty_ = is_empty;
    if (is_empty) return true;
    previous_ = line;
    previous_is_read_ = false;
    return true;
  }

 private:
  bool belongs(std::string_view line) {
    // Memory holds strings with anything in them.
    if (message_.kind == Kind::memory) return heading_of(line) == nullptr && !(after_empty_ && starts_entry(line));
    if (starts_entry(line) || heading_of(line) != nullptr) return false;
    if (message_.kind == Kind::registers) return contains(line, "0x") && contains(line, '=');
    const std::string_view previous = trimmed(previous_, {0, previous_.size()}).of(previous_);
    const bool is_json_line = line.starts_with("{\"") && previous.ends_with('}');
    if (previous.empty() || is_json_line) return false;
    if (is_open()) return true;
    if (is_frame(line)) return false;
    if (message_.lines < lines_of_an_entry &&
        (leads_ || message_.kind == Kind::environment || starts_entry(first_) || starts_exception(first_)))
      return true;
    return message_.span.size() < long_message ? joins(previous, line) : joins_in_long_document(previous, line);
  }

  bool is_open() {
    if (!std::exchange(previous_is_read_, true)) open_.read(previous_);
    if (!open_.any()) closed_at_ = message_.span.size();
    message_.left_open |= message_.span.size() - closed_at_ > long_message;
    return open_.any() && !message_.left_open;
  }

  Message& message_;
  std::string_view first_;
  std::string_view previous_;  // The last line that is not empty.
  bool leads_;
  bool after_empty_ = false;
  bool previous_is_read_ = false;  // Most messages are one line, which need not be.
  OpenValues open_;
  std::size_t closed_at_ = 0;
};

}  // namespace

bool is_frame(std::string_view line) {
  const std::size_t at = skip(line, 0, is_blank);
  if (at == 0 || !has_at(line, at, "at ")) return false;
  const std::size_t bracket = line.find('(', at);
  return bracket != npos && !contains(Span{at + 3, bracket}.of(line), ' ');
}

std::optional<Message> message_at(std::string_view text, std::size_t begin, bool is_all) {
  const std::string_view first = line_at(text, begin);
  Message message{{begin, begin + first.size()}, 1};
  if (is_frame(first)) return message;
  const Heading* heading = heading_of(first);
  if (heading != nullptr) {
    message.kind = heading->kind;
    message.heading_size = heading->start.size();
  }
  Extent extent(message, first, heading != nullptr && heading->leads);
  for (; message.span.end < text.size(); ++message.lines) {
    const std::string_view line = line_at(text, message.span.end);
    if (!extent.takes(line)) return message;
    message.span.end += line.size();
  }
  return is_all ? std::optional(message) : std::nullopt;
}

}  // namespace jfr::filters
