#include <absl/time/civil_time.h>
#include <fmt/core.h>

#include <array>
#include <cstring>
#include <limits>

#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

constexpr std::int32_t billion = 1'000'000'000;

// Events come in bursts, so the date and time are nearly always those of a recent call.
const std::string& date_and_time(std::int64_t seconds) {
  struct Recent {
    std::int64_t seconds = 0;
    std::string text;
  };
  thread_local std::array<Recent, 64> recents;
  Recent& recent = recents[static_cast<std::uint64_t>(seconds) % recents.size()];
  if (recent.seconds != seconds || recent.text.empty()) [[unlikely]] {
    const absl::CivilSecond civil = absl::CivilSecond(1970) + seconds;
    const char* sign = civil.year() < 0 ? "-" : civil.year() > 9999 ? "+" : "";
    recent = {seconds, fmt::format("{}{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", sign, std::abs(civil.year()), civil.month(),
                                   civil.day(), civil.hour(), civil.minute(), civil.second())};
  }
  return recent.text;
}

// A point and the first `digits` of nine.
void put_fraction(Buffer& out, std::int32_t nanos, int digits) {
  char* point = out.reserve(10);
  std::to_chars(point, point + 10, static_cast<std::uint32_t>(billion + nanos));
  *point = '.';
  out.advance_to(point + 1 + digits);
}

void put_utc_offset(Buffer& out, std::int32_t seconds) {
  if (seconds == 0) return out.push_back('Z');
  const std::int32_t size = std::abs(seconds);
  const auto put_part = [&](char before, std::int32_t part) {
    const std::array text{before, static_cast<char>('0' + part / 10), static_cast<char>('0' + part % 10)};
    out.append(std::string_view(text.data(), text.size()));
  };
  put_part(seconds < 0 ? '-' : '+', size / 3600);
  put_part(':', size / 60 % 60);
  if (size % 60 != 0) put_part(':', size % 60);
}

}  // namespace

void put_timestamp(Buffer& out, Time time) {
  out.append(date_and_time(time.seconds));
  put_fraction(out, time.nanos, 9);
  out.push_back('Z');
}

void put_jdk_timestamp(Buffer& out, std::optional<Time> time, std::int32_t utc_offset_seconds) {
  if (!time) return out.append("-999999999-01-01T00:00+18:00");
  std::int64_t local = 0;
  if (__builtin_add_overflow(time->seconds, utc_offset_seconds, &local)) return put_timestamp(out, *time);
  out.append(date_and_time(local));
  if (time->nanos != 0) {
    put_fraction(out, time->nanos, time->nanos % 1'000'000 == 0 ? 3 : time->nanos % 1000 == 0 ? 6 : 9);
  } else if (local % 60 == 0) {
    out.truncate(out.size() - std::strlen(":00"));
  }
  put_utc_offset(out, utc_offset_seconds);
}

void put_jdk_timespan(Buffer& out, std::optional<Time> time) {
  auto [seconds, nanos] = time.value_or(Time{std::numeric_limits<std::int64_t>::min(), 0});
  // Each part carries the sign, so a negative length is split towards zero.
  const bool negative = seconds < 0;
  if (negative && nanos > 0) {
    ++seconds;
    nanos = billion - nanos;
  }
  const auto put_part = [&](std::int64_t count, char unit) {
    if (count == 0) return;
    put_decimal(out, count);
    out.push_back(unit);
  };
  out.append("PT");
  put_part(seconds / 3600, 'H');
  put_part(seconds % 3600 / 60, 'M');
  if (seconds % 60 == 0 && nanos == 0 && seconds != 0) return;
  if (negative) out.push_back('-');
  put_decimal(out, std::abs(seconds % 60));
  if (nanos != 0) {
    int digits = 9;
    for (std::int32_t rest = nanos; rest % 10 == 0; rest /= 10) --digits;
    put_fraction(out, nanos, digits);
  }
  out.push_back('S');
}

}  // namespace jfr
