#include "filters/jfrpath/literals.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "libjfr/encoding/abseil_text.hpp"

namespace jfr::jfrpath {
namespace {

struct Suffix {
  std::string_view name;
  Unit unit;
  std::int64_t factor;
};

constexpr std::int64_t second = 1'000'000'000;
constexpr auto suffixes = std::to_array<Suffix>({
    {"ns", Unit::timespan, 1},
    {"us", Unit::timespan, 1'000},
    {"µs", Unit::timespan, 1'000},
    {"ms", Unit::timespan, 1'000'000},
    {"s", Unit::timespan, second},
    {"m", Unit::timespan, 60 * second},
    {"min", Unit::timespan, 60 * second},
    {"h", Unit::timespan, 3'600 * second},
    {"d", Unit::timespan, 86'400 * second},
    {"B", Unit::bytes, 1},
    {"kB", Unit::bytes, 1'000},
    {"KB", Unit::bytes, 1'000},
    {"MB", Unit::bytes, 1'000'000},
    {"GB", Unit::bytes, 1'000'000'000},
    {"TB", Unit::bytes, 1'000'000'000'000},
    {"K", Unit::bytes, 1LL << 10},
    {"M", Unit::bytes, 1LL << 20},
    {"G", Unit::bytes, 1LL << 30},
    {"KiB", Unit::bytes, 1LL << 10},
    {"MiB", Unit::bytes, 1LL << 20},
    {"GiB", Unit::bytes, 1LL << 30},
    {"TiB", Unit::bytes, 1LL << 40},
});

template <class Number, class... Options>
bool take(std::string_view& text, Number& number, Options... options) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, options...);
  text.remove_prefix(end - text.data());
  return error == std::errc{};
}

template <class Number, class... Options>
bool is_all(std::string_view text, Number& number, Options... options) {
  return take(text, number, options...) && text.empty();
}

// One or more numbers with suffixes of one unit, added up.
std::optional<Literal> parse_quantity(std::string_view text, int sign) {
  long double total = 0;
  Unit unit = Unit::none;
  while (!text.empty()) {
    long double amount = 0;
    if (!take(text, amount, std::chars_format::fixed)) return std::nullopt;
    const std::string_view name = text.substr(0, text.find_first_of("0123456789"));
    const auto* suffix = std::ranges::find(suffixes, name, &Suffix::name);
    if (suffix == suffixes.end()) {
      suffix = std::ranges::find_if(suffixes, [&](const Suffix& known) {
        return absl::EqualsIgnoreCase(for_abseil(known.name), for_abseil(name));
      });
    }
    if (suffix == suffixes.end() || (unit != Unit::none && unit != suffix->unit)) return std::nullopt;
    text.remove_prefix(name.size());
    unit = suffix->unit;
    total += amount * suffix->factor;
  }
  if (total >= 0x1p63L) return std::nullopt;
  return Literal{Integer{std::llround(total)} * sign, unit};
}

}  // namespace

std::optional<Literal> parse_number(std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || (!absl::ascii_isdigit(text[0]) && text[0] != '.')) return std::nullopt;
  std::uint64_t whole = 0;
  if (text.starts_with("0x") ? is_all(text.substr(2), whole, 16) : is_all(text, whole)) {
    return Literal{Integer{whole} * sign};
  }
  if (double real = 0; is_all(text, real)) return Literal{real * sign};
  return parse_quantity(text, sign);
}

std::optional<std::int64_t> parse_time(std::string_view text) {
  if (text.empty() || !absl::ascii_isdigit(text[0])) return std::nullopt;
  std::string time = absl::StrReplaceAll({text.data(), text.size()}, {{" (UTC)", "Z"}, {" UTC", "Z"}});
  std::ranges::replace(time, ' ', 'T');
  for (const char* format :
       {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M:%E*S", "%Y-%m-%d%ET%H:%M%Ez", "%Y-%m-%d%ET%H:%M", "%Y-%m-%d"}) {
    // Beyond the years 1678 to 2262 the result saturates, and so still compares correctly.
    if (absl::Time parsed; absl::ParseTime(format, time, &parsed, nullptr)) return absl::ToUnixNanos(parsed);
  }
  return std::nullopt;
}

std::string unquoted(std::string_view literal) {
  return absl::StrReplaceAll(
      {literal.data() + 1, literal.size() - 2},
      {{R"(\\)", "\\"}, {R"(\")", "\""}, {R"(\')", "'"}, {R"(\n)", "\n"}, {R"(\r)", "\r"}, {R"(\t)", "\t"}});
}

std::string escaped(std::string_view text) {
  return absl::StrReplaceAll({text.data(), text.size()}, {{"\\", R"(\\)"}, {"\"", R"(\")"}, {"'", R"(\')"}});
}

}  // namespace jfr::jfrpath
