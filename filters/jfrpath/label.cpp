#include "filters/jfrpath/label.hpp"

#include <fmt/format.h>

#include "filters/jfrpath/moves.hpp"

namespace jfr::jfrpath {
namespace {

using Kind = Datum::Kind;

// Constants can refer to each other in rings, and to the same one many times over.
constexpr std::size_t depth_limit = 5;
constexpr std::size_t length_limit = 1 << 20;

class Labeller {
 public:
  explicit Labeller(Arena& arena) : arena_(arena) {}
  std::string_view text() const { return text_; }

  void put(const Datum& datum) {
    if (datum.is_scalar()) return put_scalar(datum);
    if (depth_ == depth_limit || text_.size() > length_limit) return put_scalar(Datum::text("…"));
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

  void put_scalar(const Datum& datum) {
    const auto out = std::back_inserter(text_);
    if (datum.kind() == Kind::text) text_ += datum.text();
    if (datum.kind() == Kind::boolean) text_ += datum.boolean() ? "true" : "false";
    if (datum.kind() == Kind::integer) fmt::format_to(out, "{}", datum.integer());
    if (datum.kind() == Kind::real) fmt::format_to(out, "{}", datum.number());
  }

  void put_items(const Datum& array, std::string_view separator) {
    std::string_view before;
    for_each_item(array, arena_, [&](const Datum& item) {
      text_ += std::exchange(before, separator);
      put(item);
    });
  }

  template <class Thing>
  void put_member(std::string_view name, const Thing& value, bool first) {
    text_.append(first ? "" : ", ").append(name).append("=");
    put(value);
  }

  void put_object(const Object& object) {
    if (!object.json.empty()) return put_scalar(Datum::text(object.label));
    if (!object.base.is_null()) return put(object.base);
    if (object.members.size() == 1) return put(object.members.front().value);
    text_ += '{';
    for (const Member& member : object.members) put_member(member.name, member.value, &member == object.members.data());
    text_ += '}';
  }

  void put_struct(const Value& value) {
    const Type& type = *value.type();
    if (type.name == "java.lang.Thread") return put(thread_name(value));
    if (type.name == "java.lang.Class") {
      const std::size_t start = text_.size();
      put(value.get("name"));
      std::replace(text_.begin() + start, text_.end(), '/', '.');
    } else if (type.modern_name == "jdk.types.Method") {
      put(value.get("type"));
      text_ += '.';
      put(value.get("name"));
    } else if (type.modern_name == "jdk.types.StackFrame") {
      put(value.get("method"));
      if (const Value line = value.get("lineNumber"); line.integer() > 0) text_ += fmt::format(":{}", line.integer());
    } else if (type.modern_name == "jdk.types.StackTrace") {
      const Value frames = value.get("frames");
      put_items(Datum::of(frames, Unit::none, arena_), " < ");
    } else if (!type.is_event && type.modern_name.starts_with("jdk.types.") && !value.get("name").is_null()) {
      put(value.get("name"));
    } else {
      text_ += '{';
      value.for_each_field(
          [&](const Field& field, const Value& member) { put_member(field.name, member, field.index == 0); });
      text_ += '}';
    }
  }

  Arena& arena_;
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string_view label(const Datum& datum, Arena& arena) {
  if (datum.kind() == Kind::text) return datum.text();
  Labeller labeller(arena);
  labeller.put(datum);
  return arena.copy(labeller.text());
}

}  // namespace jfr::jfrpath
