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
  Labeller(Arena& arena, std::size_t enough, bool for_display)
      : arena_(arena), enough_(enough), for_display_(for_display) {}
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
    if (for_display_ && !object.display_name.empty()) return text_.append(object.display_name);
    if (!object.json.empty() || !object.label.empty()) return text_.append(object.label);
    if (!object.base.is_null()) return put(object.base);
    if (object.shown().size() == 1) return put(object.members.front().value);
    text_.push_back('{');
    for (const Member& member : object.shown()) put_member(member.name, member.value, &member == object.members.data());
    text_.push_back('}');
  }

  void put_struct(const Value& value) {
    const Type& type = *value.type();
    switch (role_of(type)) {
      case Role::thread: return text_.append(thread_label(value));
      case Role::java_class: return text_.append(class_name(value));
      case Role::method: return text_.append(for_display_ ? method_signature(value) : method_name(value));
      case Role::frame: return put_frame(value);
      case Role::stack_trace:
        if (const Value frames = value.get("frames"); frames.kind() == Value::Kind::array)
          return put_items(Datum::stored(&frames), " < ");
        break;
      default: break;
    }
    if (!type.is_event && type.modern_name.starts_with("jdk.types.") && !value.get("name").is_null())
      return put(value.get("name"));
    text_.push_back('{');
    value.for_each_field(
        [&](const Field& field, const Value& member) { put_member(field.name, member, field.index == 0); });
    text_.push_back('}');
  }

  // A line tells overloads apart as well as parameters do.
  void put_frame(const Value& frame) {
    const Value line = frame.get("lineNumber");
    if (line.kind() != Value::Kind::integer || line.integer() <= 0) return put(frame.get("method"));
    text_.append(fmt::format("{}:{}", method_name(frame.get("method")), line.integer()));
  }

  Arena& arena_;
  std::size_t enough_;
  bool for_display_;
  Buffer text_;
  std::size_t depth_ = 0;
};

std::string_view labelled(const Datum& datum, Arena& arena, std::size_t enough, bool for_display) {
  if (datum.kind() == Kind::text) return datum.text();
  Labeller labeller(arena, enough, for_display);
  labeller.put(datum);
  return arena.copy(labeller.text());
}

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

std::string_view label(const Datum& datum, Arena& arena) { return labelled(datum, arena, longest_label, false); }

std::string_view display_name(const Datum& datum, Arena& arena, std::size_t enough) {
  return labelled(datum, arena, enough, true);
}

}  // namespace jfr::jfrpath
