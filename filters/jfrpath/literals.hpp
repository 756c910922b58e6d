#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "libjfr/model/units.hpp"

namespace jfr::jfrpath {

// Holds signed and unsigned longs alike, and their sums.
using Integer = __int128;

using jfr::Unit;

struct Literal {
  std::variant<std::monostate, bool, Integer, double, std::string> value;
  Unit unit = Unit::none;
};

// `12`, `-1.5e3`, `0xff`, `10ms`, `1m30s`, `4KiB`, `1MB`.
std::optional<Literal> parse_number(std::string_view text);

// RFC 3339, as nanoseconds since the epoch. The seconds, the time of day and the zone (UTC) may be left out.
std::optional<std::int64_t> parse_time(std::string_view text);

// Takes the quotes off. A backslash that starts no escape stays, so that regular expressions read as usual.
std::string unquoted(std::string_view literal);

// What stands for `text` between quotes of either kind.
std::string escaped(std::string_view text);

}  // namespace jfr::jfrpath
