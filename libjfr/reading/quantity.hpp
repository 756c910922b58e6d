#pragma once

#include "jfr/type.hpp"

namespace jfr {

// What a number's annotations say of it, besides that it is a time.
struct Quantity {
  enum class Unit : std::uint8_t { none, bytes, bits, address, fraction };

  Quantity() = default;
  explicit Quantity(const Field& field) {
    for (const Annotation& annotation : field.annotations) {
      if (annotation.name == "jdk.jfr.DataAmount")
        unit = field.annotation_value(annotation.name) == "BITS" ? Unit::bits : Unit::bytes;
      if (annotation.name == "jdk.jfr.MemoryAddress") unit = Unit::address;
      if (annotation.name == "jdk.jfr.Percentage") unit = Unit::fraction;
      if (annotation.name == "jdk.jfr.Frequency") per_second = true;
    }
  }

  Unit unit = Unit::none;
  bool per_second = false;
};

}  // namespace jfr
