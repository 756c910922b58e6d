#include "filters/jfrpath/datum.hpp"

#include <limits>

#include "libjfr/encoding/utf8.hpp"

namespace jfr::jfrpath {
namespace {

using Kind = Datum::Kind;

Datum time_of(const Value& value) {
  const std::optional<std::int64_t> nanos = value.nanos();
  if (!nanos) return {};
  if (value.time_kind() == TimeKind::timespan) return Datum::integer(*nanos, Unit::timespan);
  const bool saturated =
      *nanos == std::numeric_limits<std::int64_t>::max() || *nanos <= -std::numeric_limits<std::int64_t>::max();
  if (!saturated) return Datum::integer(*nanos, Unit::timestamp);
  const Time time = *value.time();
  return Datum::integer(Integer{time.seconds} * 1'000'000'000 + time.nanos, Unit::timestamp);
}

Datum text_of(const Value& value, Arena& arena) {
  thread_local std::string scratch;
  if (value.kind() == Value::Kind::character) {
    scratch.clear();
    append_utf8(scratch, static_cast<char32_t>(value.integer()));
    return Datum::text(arena.copy(scratch));
  }
  const std::string_view text = value.text(scratch);
  return Datum::text(text.data() == scratch.data() ? arena.copy(text) : text);
}

std::partial_ordering compare_numbers(const Datum& left, const Datum& right) {
  if (left.kind() == Kind::integer && right.kind() == Kind::integer) return left.integer() <=> right.integer();
  // A float that prints as 0.95 equals 0.95.
  if (left.is_single_precision() || right.is_single_precision()) {
    return static_cast<float>(left.number()) <=> static_cast<float>(right.number());
  }
  return left.number() <=> right.number();
}

// What text means beside a value of another kind.
Datum read_like(std::string_view text, const Datum& other) {
  if (other.kind() == Kind::boolean)
    return text == "true" || text == "false" ? Datum::boolean(text == "true") : Datum();
  if (other.unit() == Unit::timestamp) {
    if (const auto nanos = parse_time(text)) return Datum::integer(*nanos);
  }
  const std::optional<Literal> number = parse_number(text);
  return number ? Datum::of(*number) : Datum();
}

}  // namespace

Datum Datum::of(const Literal& literal) {
  if (const auto* truth = std::get_if<bool>(&literal.value)) return boolean(*truth);
  if (const auto* whole = std::get_if<Integer>(&literal.value)) return integer(*whole, literal.unit);
  if (const auto* fraction = std::get_if<double>(&literal.value)) return real(*fraction, literal.unit);
  if (const auto* words = std::get_if<std::string>(&literal.value)) return text(*words);
  return {};
}

Datum Datum::of(const Value& value, Unit unit, Arena& arena) {
  switch (value.kind()) {
    case Value::Kind::null: return {};
    case Value::Kind::boolean: return boolean(value.boolean());
    case Value::Kind::integer:
      if (value.time_kind() != TimeKind::none) return time_of(value);
      if (is_unavailable(value)) return {};
      return integer(value.is_unsigned() ? Integer{static_cast<std::uint64_t>(value.integer())} : value.integer(),
                     unit);
    case Value::Kind::real:
      return is_unavailable(value) ? Datum() : real(value.real(), unit, value.type()->kind == TypeKind::float32);
    case Value::Kind::character:
    case Value::Kind::string: return text_of(value, arena);
    default: return stored(&value);
  }
}

const Datum* Object::find(std::string_view name) const {
  for (const Member& member : members) {
    if (member.name == name) return &member.value;
  }
  return base.kind() == Kind::object ? base.object().find(name) : nullptr;
}

Datum make_object(std::span<const Member> members, Arena& arena, Object rest) {
  rest.members = arena.copy(members);
  return Datum::object(arena.make(rest));
}

std::partial_ordering compare(const Datum& left, const Datum& right) {
  if (left.is_number() && right.is_number()) return compare_numbers(left, right);
  if (left.is_null() || right.is_null() || !left.is_scalar() || !right.is_scalar())
    return std::partial_ordering::unordered;
  if (left.kind() == right.kind()) {
    return left.kind() == Kind::text ? left.text() <=> right.text() : left.boolean() <=> right.boolean();
  }
  if (left.kind() == Kind::text) return compare(read_like(left.text(), right), right);
  if (right.kind() == Kind::text) return compare(left, read_like(right.text(), left));
  return std::partial_ordering::unordered;
}

}  // namespace jfr::jfrpath
