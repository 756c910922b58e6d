#pragma once

#include <string>
#include <vector>

namespace jfr::filters {

// One use of an option such as --exclude-events. An event must pass every list, and any item of a list may match.
struct FilterList {
  enum class Subject : std::uint8_t { events, categories, threads };

  // Splits at commas and trims. Throws if no item is left: an unset shell variable must not pass for a filter.
  static FilterList parse(Subject subject, bool excludes, const std::string& text);

  Subject subject = Subject::events;
  bool excludes = false;
  std::vector<std::string> items;
  std::string origin;  // For messages, such as the option's name.
};

}  // namespace jfr::filters
