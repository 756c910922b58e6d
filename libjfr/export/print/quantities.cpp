#include "libjfr/export/print/quantities.hpp"

#include <absl/functional/function_ref.h>
#include <fmt/compile.h>

#include <array>
#include <cmath>

#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

constexpr std::uint64_t billion = 1'000'000'000;

void put_fixed(Buffer& out, double number, int decimals) {
  // Halves go up, as in Java.
  const double scaled = number * std::pow(10, decimals);
  if (std::abs(scaled - std::trunc(scaled)) == 0.5) number = std::nextafter(number, 2 * number);
  constexpr std::size_t longest = 330;
  char* at = out.reserve(longest);
  out.advance_to(std::to_chars(at, at + longest, number, std::chars_format::fixed, decimals).ptr);
}

void put_clock_time(Buffer& out, Time time, std::int32_t utc_offset, bool exact) {
  if (__builtin_add_overflow(time.seconds, utc_offset, &time.seconds)) return out.append("N/A");
  const std::size_t start = out.size();
  put_timestamp(out, time);
  const std::size_t date_length = out.text().substr(start).find('T');
  std::array<char, 64> copy{};
  out.text().copy(copy.data(), copy.size(), start);
  out.truncate(start);
  out.append(std::string_view(&copy[date_length + 1], std::strlen(exact ? "00:00:00.000000000" : "00:00:00.000")));
  out.append(" (");
  out.append(std::string_view(copy.data(), date_length));
  out.push_back(')');
}

// `nanos` as a decimal number of `unit`s, down to the digit worth `step`.
void put_scaled(Buffer& out, std::uint64_t nanos, std::uint64_t unit, std::uint64_t step) {
  put_decimal(out, nanos / unit);
  if (step >= unit) return;
  const std::size_t point = out.size();
  put_decimal(out, (unit + nanos % unit) / step);
  out.data()[point] = '.';
}

// Three significant digits.
void put_short_length(Buffer& out, std::uint64_t nanos) {
  std::uint64_t step = 1;
  while (nanos + step / 2 >= 1000 * step) step *= 10;
  nanos += step / 2;
  put_scaled(out, nanos, nanos < billion ? 1'000'000 : billion, step);
  out.append(nanos < billion ? " ms" : " s");
}

// The two largest units.
void put_long_length(Buffer& out, std::uint64_t seconds, std::uint64_t nanos) {
  struct Pair {
    std::uint64_t small_seconds, per_large, below;
    char large, small;
  };
  for (const Pair& pair : {Pair{1, 60, 3600, 'm', 's'}, {60, 60, 1440, 'h', 'm'}, {3600, 24, UINT64_MAX, 'd', 'h'}}) {
    const std::uint64_t count = pair.small_seconds == 1 ? seconds + nanos * 2 / billion
                                                        : (seconds + pair.small_seconds / 2) / pair.small_seconds;
    if (count >= pair.below) continue;
    return out.append(
        fmt::format("{} {} {} {}", count / pair.per_large, pair.large, count % pair.per_large, pair.small));
  }
}

void put_length(Buffer& out, Time time, bool exact) {
  if (time.seconds == INT64_MAX) return out.append("Forever");
  std::uint64_t seconds = time.seconds;
  std::uint64_t nanos = time.nanos;
  if (time.seconds < 0) {
    out.push_back('-');
    seconds = -seconds - (nanos > 0 ? 1 : 0);
    nanos = (billion - nanos) % billion;
  }
  if (exact) return out.append(fmt::format(FMT_COMPILE("{}.{:09} s"), seconds, nanos));
  if (seconds == 0 && nanos == 0) return out.append("0 s");
  seconds < 60 ? put_short_length(out, seconds * billion + nanos) : put_long_length(out, seconds, nanos);
}

// `put_whole` writes it without a prefix.
void put_amount(Buffer& out, double amount, Unit unit, bool exact, absl::FunctionRef<void()> put_whole) {
  const bool bytes = unit == Unit::bytes || unit == Unit::bytes_per_second;
  const bool per_second = unit == Unit::bytes_per_second || unit == Unit::bits_per_second;
  constexpr double base = 1024;  // For bits too.
  if (exact || std::abs(amount) < base || (!bytes && !per_second)) {
    put_whole();
    if (!bytes && per_second) return out.append(" bps");
    out.append(bytes ? " byte" : " bit");
    if (std::abs(amount) != 1 && !per_second) out.push_back('s');
  } else {
    const char* prefix = "kMGTPE";
    amount /= base;
    while (std::abs(amount) >= base && prefix[1] != '\0') {
      amount /= base;
      ++prefix;
    }
    put_fixed(out, amount, 1);
    out.push_back(' ');
    out.push_back(*prefix);
    if (!bytes) return out.append("bps");
    out.push_back('B');
  }
  if (per_second) out.append("/s");
}

bool is_amount(Unit unit) { return unit >= Unit::bytes && unit <= Unit::bits_per_second; }

void put_address(Buffer& out, std::uint64_t address) { out.append(fmt::format(FMT_COMPILE("0x{:08X}"), address)); }

void put_percentage(Buffer& out, double fraction, bool exact) {
  put_fixed(out, 100 * fraction, exact ? 9 : 2);
  out.push_back('%');
}

}  // namespace

void put_quantity(Buffer& out, const Value& number, Unit unit, bool exact) {
  if (is_unavailable(number)) return out.append("N/A");
  if (number.time_kind() == TimeKind::timespan) return put_length(out, *number.time(), exact);
  if (number.time_kind() == TimeKind::timestamp) {
    return put_clock_time(out, *number.time(), number.chunk().metadata().utc_offset_seconds(), exact);
  }
  const bool is_real = number.kind() == Value::Kind::real;
  const double amount = is_real                ? number.real()
                        : number.is_unsigned() ? static_cast<double>(static_cast<std::uint64_t>(number.integer()))
                                               : static_cast<double>(number.integer());
  // HotSpot's "no limit", in a field that is unsigned.
  if (is_amount(unit) && !is_real && number.integer() == -1)
    return put_amount(out, -1, unit, exact, [&] { out.append("-1"); });
  if (is_amount(unit)) {
    return put_amount(out, amount, unit, exact,
                      [&] { is_real ? put_fixed(out, std::trunc(amount), 0) : put_integer(out, number); });
  }
  if (unit == Unit::address && !is_real) return put_address(out, number.integer());
  if (unit == Unit::fraction) return put_percentage(out, amount, exact);
  is_real ? put_real(out, number) : put_integer(out, number);
  if (unit == Unit::hertz) out.append(" Hz");
}

void put_quantity(Buffer& out, double number, std::int64_t whole, Unit unit) {
  if (unit == Unit::timespan) return put_length(out, Time::from_nanos(whole), false);
  if (is_amount(unit)) return put_amount(out, number, unit, false, [&] { put_fixed(out, std::trunc(number), 0); });
  if (unit == Unit::address) return put_address(out, whole);
  if (unit == Unit::fraction) return put_percentage(out, number, false);
  static_cast<double>(whole) == number ? put_decimal(out, whole) : put_real(out, number, true);
  if (unit == Unit::hertz) out.append(" Hz");
}

}  // namespace jfr
