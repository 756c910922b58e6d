#pragma once

#include "jfr/value.hpp"
#include "libjfr/encoding/buffer.hpp"

// Numbers for people to read, rounded and with units. `exact` keeps every digit.
namespace jfr {

// What a number's annotations say of it, besides that it is a time.
struct Quantity {
  enum class Unit : std::uint8_t { none, bytes, bits, address, fraction };

  Quantity() = default;
  explicit Quantity(const Field& field);

  Unit unit = Unit::none;
  bool per_second = false;
};

// An integer or real value: `12:00:01.500 (2025-01-31)`, `1.50 ms`, `5.1 kB`, `45.00%`, `0x7F37180017F0` or `N/A`.
void put_quantity(Buffer& out, const Value& number, Quantity quantity, bool exact);

}  // namespace jfr
