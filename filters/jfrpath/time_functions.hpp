#pragma once

// Times are nanoseconds since the epoch, and their calendar is that of UTC.

#include <optional>
#include <string>
#include <string_view>

#include "filters/jfrpath/syntax.hpp"

namespace jfr::jfrpath {

// `pattern` has the letters of Java's DateTimeFormatter, as in `HH:mm:ss.SSS`. An empty one gives ISO 8601.
std::string format_time(Integer nanos, std::string_view pattern);
// `123ns`, `4.56us`, `1.23s`, `2h 15m 30s`
std::string format_duration(Integer nanos);
// The start of the second, minute, hour, day, week (a Monday), month or year. Nothing for any other unit.
std::optional<Integer> truncate_time(Integer nanos, std::string_view unit);

// These throw QueryError for a literal that is no such thing.
void check_time_format(const Expression& pattern);
void check_time_unit(const Expression& unit);

}  // namespace jfr::jfrpath
