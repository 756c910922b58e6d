#pragma once

// From a stored value to a C++ type. Each convert() returns false, and leaves `out` alone, if the value is null or not
// of that sort.

#include <concepts>
#include <limits>
#include <utility>

#include "jfr/detail/scope.hpp"
#include "jfr/scalars.hpp"
#include "jfr/value.hpp"

namespace jfr::detail {

template <class T, class... Others>
concept OneOf = (std::same_as<T, Others> || ...);

template <class T>
concept Integer = std::integral<T> && !OneOf<T, bool, char, wchar_t, char8_t, char16_t, char32_t>;

inline bool convert(const Value& value, Scope& /*scope*/, bool& out) {
  if (value.kind() != Value::Kind::boolean) return false;
  out = value.boolean();
  return true;
}

template <Integer Number>
bool convert(const Value& value, Scope& /*scope*/, Number& out) {
  if (value.kind() != Value::Kind::integer) return false;
  const std::int64_t number = value.integer();
  const bool fits = number < 0 && value.is_unsigned() ? std::in_range<Number>(static_cast<std::uint64_t>(number))
                                                      : std::in_range<Number>(number);
  if (fits) out = static_cast<Number>(number);
  return fits;
}

template <std::floating_point Number>
bool convert(const Value& value, Scope& /*scope*/, Number& out) {
  if (value.kind() == Value::Kind::real) {
    out = static_cast<Number>(value.real());
  } else if (value.kind() != Value::Kind::integer) {
    return false;
  } else if (value.is_unsigned()) {
    out = static_cast<Number>(static_cast<std::uint64_t>(value.integer()));
  } else {
    out = static_cast<Number>(value.integer());
  }
  return true;
}

inline bool convert(const Value& value, Scope& /*scope*/, char16_t& out) {
  if (value.kind() != Value::Kind::character) return false;
  out = static_cast<char16_t>(value.integer());
  return true;
}

template <OneOf<std::string_view, std::string> Text>
bool convert(const Value& value, Scope& scope, Text& out) {
  if (value.kind() != Value::Kind::string) return false;
  out = scope.text(value);
  return true;
}

template <class Duration>
Duration from_nanos(std::int64_t nanos) {
  static_assert(std::ratio_greater_equal_v<typename Duration::period, std::nano> &&
                    (std::floating_point<typename Duration::rep> || sizeof(typename Duration::rep) == sizeof nanos),
                "a duration needs 64 bits or a floating-point count, of nanoseconds or a longer unit");
  if (nanos == std::numeric_limits<std::int64_t>::max()) return Duration::max();
  return std::chrono::duration_cast<Duration>(std::chrono::nanoseconds(nanos));
}

template <class Duration>
bool convert_time(const Value& value, TimeKind kind, Duration& out) {
  if (value.time_kind() != kind) return false;
  const std::optional<std::int64_t> nanos = value.nanos();
  if (nanos) out = from_nanos<Duration>(*nanos);
  return nanos.has_value();
}

template <class Count, class Period>
bool convert(const Value& value, Scope& /*scope*/, std::chrono::duration<Count, Period>& out) {
  return convert_time(value, TimeKind::timespan, out);
}

template <class Duration>
bool convert(const Value& value, Scope& /*scope*/, std::chrono::sys_time<Duration>& out) {
  Duration since_epoch{};
  if (!convert_time(value, TimeKind::timestamp, since_epoch)) return false;
  out = std::chrono::sys_time<Duration>(since_epoch);
  return true;
}

inline bool convert(const Value& value, Scope& /*scope*/, Ticks& out) {
  if (value.time_kind() == TimeKind::none || value.field()->time_unit != TimeUnit::ticks) return false;
  out = {value.integer()};
  return true;
}

// Also of a key that has no entry.
inline bool convert(const Value& value, Scope& /*scope*/, Key& out) {
  if (value.field() == nullptr || !value.field()->pooled || value.kind() == Value::Kind::array) return false;
  out = {Cursor(value.stored()).varint()};
  return true;
}

template <class T>
concept Scalar = requires(const Value& value, Scope& scope, T& out) { detail::convert(value, scope, out); };

}  // namespace jfr::detail
