#pragma once

#include <string>
#include <vector>

#include "jfr/metadata.hpp"
#include "libjfr/export/print/quantities.hpp"

namespace jfr {

// How one type is printed as text.
struct ReadableLayout {
  enum class Role : std::uint8_t { fields, thread, java_class, class_loader, method, stack_trace, old_object };
  // An event's thread and stack come last, unless null, and a duration of zero is left out.
  enum class Place : std::uint8_t { in_order, unless_zero, last };

  struct Member {
    std::string label;  // `name = `
    Quantity quantity;
    Place place = Place::in_order;
  };

  explicit ReadableLayout(const Type& type);

  Role role = Role::fields;
  std::string opening;  // Of an event.
  std::vector<Member> members;
};

}  // namespace jfr
