#include "filters/jfrpath/time_functions.hpp"

#include <absl/strings/ascii.h>
#include <absl/time/civil_time.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace jfr::jfrpath {
namespace {

constexpr std::int64_t billion = 1'000'000'000;
constexpr absl::CivilSecond epoch(1970);

struct Moment {
  explicit Moment(Integer since_epoch) : nanos(static_cast<int>((since_epoch % billion + billion) % billion)) {
    constexpr Integer far = Integer{1} << 60;
    civil = epoch + static_cast<std::int64_t>(std::clamp((since_epoch - nanos) / billion, -far, far));
  }

  int nanos;
  absl::CivilSecond civil;
};

std::string name_of(std::string_view full, std::size_t letters) {
  return std::string(full.substr(0, letters > 3 ? 9 : 3));
}

// What a run of one letter stands for. Nothing if the letter is unknown.
std::optional<std::string> part_of(const Moment& time, char letter, std::size_t count) {
  constexpr std::array months{"January", "February", "March",     "April",   "May",      "June",
                              "July",    "August",   "September", "October", "November", "December"};
  constexpr std::array days{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  const absl::CivilSecond& civil = time.civil;
  const auto number = [&](std::int64_t value) { return fmt::format("{:0{}}", value, count); };
  switch (letter) {
    case 'y':
    case 'u': return number(count == 2 ? civil.year() % 100 : civil.year());
    case 'M': return count < 3 ? number(civil.month()) : name_of(months[civil.month() - 1], count);
    case 'd': return number(civil.day());
    case 'D': return number(absl::GetYearDay(civil));
    case 'E': return name_of(days[static_cast<std::size_t>(absl::GetWeekday(civil))], count);
    case 'H': return number(civil.hour());
    case 'h': return number((civil.hour() + 11) % 12 + 1);
    case 'a': return civil.hour() < 12 ? "AM" : "PM";
    case 'm': return number(civil.minute());
    case 's': return number(civil.second());
    case 'S': return fmt::format("{:09}", time.nanos).substr(0, count);
    case 'n': return number(time.nanos);
    case 'X': return "Z";
    case 'Z': return "+0000";
    case 'z': return "UTC";
    default: return std::nullopt;
  }
}

std::optional<std::string> formatted(const Moment& time, std::string_view pattern) {
  std::string text;
  bool quoted = false;
  while (!pattern.empty()) {
    const char letter = pattern.front();
    std::size_t count = 1;
    if (pattern.starts_with("''")) {
      text += letter;
      count = 2;
    } else if (letter == '\'') {
      quoted = !quoted;
    } else if (quoted || !absl::ascii_isalpha(letter)) {
      text += letter;
    } else {
      count = std::min(pattern.find_first_not_of(letter), pattern.size());
      const std::optional<std::string> part = part_of(time, letter, count);
      if (!part) return std::nullopt;
      text += *part;
    }
    pattern.remove_prefix(count);
  }
  return text;
}

}  // namespace

std::string format_time(Integer nanos, std::string_view pattern) {
  const Moment time(nanos);
  if (!pattern.empty()) return formatted(time, pattern).value_or(std::string(pattern));
  const std::string fraction = time.nanos == 0 ? "" : fmt::format(".{:09}", time.nanos);
  return absl::FormatCivilTime(time.civil) + fraction.substr(0, fraction.find_last_not_of('0') + 1);
}

std::string format_duration(Integer nanos) {
  if (nanos < 0) return "-" + format_duration(-nanos);
  if (nanos == INT64_MAX) return "forever";
  if (nanos < 1000) return fmt::format("{}ns", static_cast<int>(nanos));
  auto amount = static_cast<double>(nanos);
  for (const auto& [unit, next] : {std::pair{"us", 1000}, {"ms", 1000}, {"s", 60}}) {
    amount /= 1000;
    if (amount < next - 0.005) return fmt::format("{:.2f}{}", amount, unit);
  }
  const auto seconds =
      std::max<std::int64_t>(static_cast<std::int64_t>(std::min<Integer>(nanos / billion, INT64_MAX)), 60);
  const std::string hours = seconds < 3600 ? "" : fmt::format("{}h ", seconds / 3600);
  return fmt::format("{}{}m {}s", hours, seconds / 60 % 60, seconds % 60);
}

std::optional<Integer> truncate_time(Integer nanos, std::string_view unit) {
  const absl::CivilSecond civil = Moment(nanos).civil;
  const auto start = [](auto period) { return Integer{absl::CivilSecond(period) - epoch} * billion; };
  if (unit == "second") return start(civil);
  if (unit == "minute") return start(absl::CivilMinute(civil));
  if (unit == "hour") return start(absl::CivilHour(civil));
  if (unit == "day") return start(absl::CivilDay(civil));
  if (unit == "week") return start(absl::PrevWeekday(absl::CivilDay(civil) + 1, absl::Weekday::monday));
  if (unit == "month") return start(absl::CivilMonth(civil));
  return unit == "year" ? std::optional(start(absl::CivilYear(civil))) : std::nullopt;
}

void check_time_format(const Expression& pattern) {
  const auto* text = std::get_if<std::string>(&pattern.literal.value);
  if (text == nullptr || !formatted(Moment(0), *text))
    pattern.place.fail(
        "expected a format in quotes, with the letters y M d D E H h a m s S n X Z z, as in \"HH:mm:ss\"");
}

void check_time_unit(const Expression& unit) {
  const auto* text = std::get_if<std::string>(&unit.literal.value);
  if (text != nullptr ? !truncate_time(0, *text) : unit.literal.unit != Unit::timespan)
    unit.place.fail(R"(expected "second", "minute", "hour", "day", "week", "month", "year" or a length such as 10s)");
}

}  // namespace jfr::jfrpath
