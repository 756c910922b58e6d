#pragma once

#include "jfr/value.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/model/units.hpp"

// Numbers for people to read, rounded and with units. `exact` keeps every digit.
namespace jfr {

// An integer or real value: `12:00:01.500 (2025-01-31)`, `1.50 ms`, `5.1 kB`, `45.00%`, `0x7F37180017F0` or `N/A`.
void put_quantity(Buffer& out, const Value& number, Unit unit, bool exact);
// The same for a number that is no longer stored, given also as the nearest integer. Not for timestamps.
void put_quantity(Buffer& out, double number, std::int64_t whole, Unit unit);

}  // namespace jfr
