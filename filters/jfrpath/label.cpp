#include "filters/jfrpath/label.hpp"

#include <fmt/format.h>

#include "libjfr/model/scalars.hpp"

namespace jfr::jfrpath {
namespace {

using Kind = Datum::Kind;

// Constants can refer to each other in rings, and to the same one many times over.
constexpr std::size_t depth_limit = 5;

class Labeller {
 public:
  Labeller(Arena& arena, std::size_t enough) : arena_(arena), enough_(enough) {}
  std::string_view text() const { return text_.text(); }

  void put(const Datum& datum) {
    if (datum.is_scalar()) return put_plain(text_, datum);
    if (depth_ == depth_limit || text_.size() > enough_) return text_.append("…");
    ++depth_;
    if (datum.is_array()) {
      put_items(datum, ", ");
    } else if (datum.kind() == Kind::stored) {
      put_struct(datum.stored());
    } else {
      put_object(datum.object());
    }
    --depth_;
  }

 private:
  void put(const Value& value) { put(Datum::of(value, Unit::none, arena_)); }

  void put_items(const Datum& array, std::string_view separator) {
    std::string_view before;
    any_element(array, arena_, [&](const Datum& item) {
      text_.append(std::exchange(before, separator));
      const bool is_enough = text_.size() > enough_;
      put(is_enough ? Datum::text("…") : decoded(item, Unit::none, arena_));
      return is_enough;
    });
  }

  template <class Thing>
  void put_member(std::string_view name, const Thing& value, bool first) {
    text_.append(fmt::format("{}{}=", first ? "" : ", ", name));
    put(value);
  }

  void put_object(const Object& object) {
    if (!object.json.empty() || !object.label.empty()) return text_.append(object.label);
    if (!object.base.is_null()) return put(object.base);
    if (object.shown().size() == 1) return put(object.members.front().value);
    text_.push_back('{');
    for (const Member& member : object.shown()) put_member(member.name, member.value, &member == object.members.data());
    text_.push_back('}');
  }

  void put_struct(const Value& value) {
    const Type& type = *value.type();
    if (type.name == "java.lang.Thread") return put(thread_name(value));
    if (type.name == "java.lang.Class") {
      text_.append(class_name(value));
    } else if (type.modern_name == "jdk.types.Method") {
      put(value.get("type"));
      text_.push_back('.');
      put(value.get("name"));
    } else if (type.modern_name == "jdk.types.StackFrame") {
      put(value.get("method"));
      if (const Value line = value.get("lineNumber"); line.integer() > 0)
        text_.append(fmt::format(":{}", line.integer()));
    } else if (type.modern_name == "jdk.types.StackTrace") {
      const Value frames = value.get("frames");
      put_items(Datum::of(frames, Unit::none, arena_), " < ");
    } else if (!type.is_event && type.modern_name.starts_with("jdk.types.") && !value.get("name").is_null()) {
      put(value.get("name"));
    } else {
      text_.push_back('{');
      value.for_each_field(
          [&](const Field& field, const Value& member) { put_member(field.name, member, field.index == 0); });
      text_.push_back('}');
    }
  }

  Arena& arena_;
  std::size_t enough_;
  Buffer text_;
  std::size_t depth_ = 0;
};

}  // namespace

void put_plain(Buffer& out, const Datum& scalar) {
  if (scalar.kind() == Kind::text) return out.append(scalar.text());
  if (scalar.kind() == Kind::boolean) return out.append(scalar.boolean() ? "true" : "false");
  if (scalar.kind() == Kind::real) return put_real(out, scalar.number(), scalar.is_single_precision());
  if (scalar.kind() != Kind::integer) return;
  const Integer number = scalar.integer();
  const auto narrow = static_cast<std::int64_t>(number);
  if (scalar.unit() != Unit::timestamp)
    return narrow == number ? put_decimal(out, narrow) : out.append(fmt::to_string(number));
  if (narrow == number) return put_timestamp(out, Time::from_nanos(narrow));
  constexpr Integer billion = 1'000'000'000;
  const Integer nanos = (number % billion + billion) % billion;
  put_timestamp(out, {static_cast<std::int64_t>((number - nanos) / billion), static_cast<std::int32_t>(nanos)});
}

std::string_view label(const Datum& datum, Arena& arena, std::size_t enough) {
  if (datum.kind() == Kind::text) return datum.text();
  Labeller labeller(arena, enough);
  labeller.put(datum);
  return arena.copy(labeller.text());
}

}  // namespace jfr::jfrpath
