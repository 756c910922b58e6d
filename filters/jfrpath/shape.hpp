#pragma once

#include <string>
#include <vector>

#include "filters/jfrpath/datum.hpp"

namespace jfr::jfrpath {

// What is known of a datum before there is one: enough to turn names into fields, and to find mistakes.
struct Shape {
  enum class Kind : std::uint8_t { unknown, absent, boolean, number, text, structure };
  struct Member;

  Kind kind = Kind::unknown;
  Unit unit = Unit::none;
  bool array = false;          // Of things that the rest describes.
  const Type* type = nullptr;  // As declared, if the datum is stored.
  std::vector<Member> members;

  static Shape of(const Type& type);
  static Shape of(const Field& field);
  // What fits every one of them.
  static Shape of(std::span<const Datum> data);

  Shape element() const;
  const Shape* member(std::string_view name) const;
  // The type whose fields are stored: `type`, or what a simple type wraps.
  const Type* struct_type() const;
  // All that can follow in a path.
  std::vector<std::string> names() const;
};

struct Shape::Member {
  std::string name;
  Shape shape;
  bool hidden = false;  // As in Object.
};

// Fields that a type answers to without declaring them.
enum class Derived : std::uint8_t {
  none,
  thread,
  thread_name,
  end_time,
  event_type,
  event_label,
  recording,
  setting_for,
  setting_label
};
Derived derived_field(const Type& type, std::string_view name);

}  // namespace jfr::jfrpath
