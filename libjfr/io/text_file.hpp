#pragma once

#include <string>
#include <string_view>

#include "libjfr/io/file.hpp"

namespace jfr {

// `-` is standard input.
File open_file_or_standard_input(const std::string& path);

std::string_view without_byte_order_mark(std::string_view text);

// All of a file that an editor may have saved, without a byte-order mark. Refuses one above the limit.
std::string read_text_or_binary(const File& file, std::size_t limit_in_mib);

// The same, but refuses a file that is marked as UTF-16.
std::string read_text(const File& file, std::size_t limit_in_mib);

// Whether one of these two has read the file as it is now. No output takes the place of such a file: it holds a key,
// rules or a list that may exist nowhere else.
bool was_read_as_text(const struct stat& status);

}  // namespace jfr
