#pragma once

#include <string>
#include <string_view>

// All of these take valid UTF-8.
namespace jfr::jfrpath {

std::size_t character_count(std::string_view text);
std::string_view first_characters(std::string_view text, std::size_t count);

// Removes the first character, and returns it.
char32_t take_character(std::string_view& text);

std::string with_case(std::string_view text, bool upper);

// How many columns of a terminal the character takes; negative for one that cannot be printed.
int character_width(char32_t character);

}  // namespace jfr::jfrpath
