#include "analysis/tables/readable.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "filters/jfrpath/label.hpp"
#include "filters/jfrpath/unicode.hpp"
#include "libjfr/encoding/utf8.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::tables {
namespace {

struct Scale {
  double size;
  std::string_view name;
};

constexpr auto time_scales = std::to_array<Scale>(
    {{1, "ns"}, {1e3, "us"}, {1e6, "ms"}, {1e9, "s"}, {60e9, "min"}, {3600e9, "h"}, {86400e9, "d"}});
constexpr auto byte_scales = std::to_array<Scale>(
    {{1, "B"}, {0x1p10, "KiB"}, {0x1p20, "MiB"}, {0x1p30, "GiB"}, {0x1p40, "TiB"}, {0x1p50, "PiB"}, {0x1p60, "EiB"}});
constexpr auto bit_scales = std::to_array<Scale>({{1, "bit"}, {1e3, "kbit"}, {1e6, "Mbit"}, {1e9, "Gbit"}});
constexpr auto rate_scales = std::to_array<Scale>({{1, "Hz"}, {1e3, "kHz"}, {1e6, "MHz"}, {1e9, "GHz"}});

// Three digits, in the largest unit that leaves one before the point.
std::string scaled(double amount, std::span<const Scale> scales) {
  const Scale* scale = scales.data();
  for (const Scale& larger : scales) {
    if (std::abs(amount) >= larger.size * 0.9995) scale = &larger;
  }
  const double number = amount / scale->size;
  const bool whole = std::abs(number) >= 99.95 || (scale->size == 1 && number == std::floor(number));
  return fmt::format("{:.{}f} {}", number, whole ? 0 : std::abs(number) >= 9.995 ? 1 : 2, scale->name);
}

std::string plain(const Cell& value) {
  Buffer text;
  put_plain(text, value);
  return std::string(text.text());
}

// 2025-01-31 09:30:00.123
std::string readable_time(std::string_view rfc3339) {
  std::string text(rfc3339.substr(0, rfc3339.rfind('.') + 4));
  std::ranges::replace(text, 'T', ' ');
  return text;
}

std::size_t width_of(char32_t character) {
  const int width = jfrpath::character_width(character);
  return width < 0 ? 1 : width;
}

}  // namespace

std::string readable(const Cell& value) {
  if (!value.is_number()) return visible(plain(value));
  const double number = value.number();
  const bool whole = value.kind() == Cell::Kind::integer;
  switch (value.unit()) {
    case Unit::timespan: return whole && value.integer() == INT64_MAX ? "forever" : scaled(number, time_scales);
    case Unit::bytes: return scaled(number, byte_scales);
    case Unit::bytes_per_second: return scaled(number, byte_scales) + "/s";
    case Unit::bits: return scaled(number, bit_scales);
    case Unit::bits_per_second: return scaled(number, bit_scales) + "/s";
    case Unit::hertz: return scaled(number, rate_scales);
    case Unit::fraction: return fmt::format("{:.2f}%", number * 100);
    case Unit::timestamp:
      if (whole) return readable_time(plain(value));
      break;
    case Unit::address:
      if (whole) return fmt::format("{:#x}", static_cast<std::uint64_t>(value.integer()));
      break;
    case Unit::none: break;
  }
  if (whole) return fmt::to_string(value.integer());
  return std::abs(number) >= 1e5 && std::abs(number) < 1e18 ? fmt::format("{:.0f}", number)
                                                            : fmt::format("{:.6g}", number);
}

std::size_t text_width(std::string_view text) {
  if (is_ascii(as_bytes(text))) return text.size();
  std::size_t width = 0;
  while (!text.empty()) width += width_of(jfrpath::take_character(text));
  return width;
}

std::string_view start_within(std::string_view text, std::size_t width) {
  std::string_view rest = text;
  for (std::size_t used = 0; !rest.empty();) {
    const std::size_t kept = text.size() - rest.size();
    used += width_of(jfrpath::take_character(rest));
    if (used > width) return text.substr(0, kept);
  }
  return text;
}

std::string cut_to_width(std::string_view text, std::size_t width, bool at_beginning) {
  std::size_t left = text_width(text);
  if (left <= width) return std::string(text);
  const std::size_t room = std::max<std::size_t>(width, 1) - 1;
  if (!at_beginning) return std::string(start_within(text, room)) + "…";
  while (left > room) left -= width_of(jfrpath::take_character(text));
  return "…" + std::string(text);
}

}  // namespace jfr::tables
