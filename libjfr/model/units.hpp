#pragma once

// What a number measures, and when it stands for "not available".

#include <cmath>
#include <cstdint>

#include "jfr/value.hpp"

namespace jfr {

// Timespans and timestamps are in nanoseconds.
enum class Unit : std::uint8_t {
  none,
  timespan,
  timestamp,
  bytes,
  bits,
  bytes_per_second,
  bits_per_second,
  hertz,
  fraction,
  address,
};

inline Unit unit_of(const Field& field) {
  if (field.time_kind != TimeKind::none)
    return field.time_kind == TimeKind::timespan ? Unit::timespan : Unit::timestamp;
  if (field.annotation("jdk.jfr.Percentage") != nullptr) return Unit::fraction;
  if (field.annotation("jdk.jfr.MemoryAddress") != nullptr) return Unit::address;
  const bool per_second = field.annotation("jdk.jfr.Frequency") != nullptr;
  if (field.annotation("jdk.jfr.DataAmount") == nullptr) return per_second ? Unit::hertz : Unit::none;
  if (field.annotation_value("jdk.jfr.DataAmount") == "BITS") return per_second ? Unit::bits_per_second : Unit::bits;
  return per_second ? Unit::bytes_per_second : Unit::bytes;
}

// Of an integer or a real: the values by which events say that they have none, and which the JDK prints as N/A.
inline bool is_unavailable(const Value& number) {
  if (number.kind() == Value::Kind::real) return std::isnan(number.real()) || number.real() == -HUGE_VAL;
  if (number.integer() >= 0) return false;
  if (number.time_kind() != TimeKind::none) return number.integer() == INT64_MIN;
  return !number.is_unsigned() && number.integer() == (number.type()->kind == TypeKind::int32 ? INT32_MIN : INT64_MIN);
}

}  // namespace jfr
