#include "filters/jfrpath/moves.hpp"

#include <absl/container/inlined_vector.h>

#include "libjfr/model/scalars.hpp"

namespace jfr::jfrpath {
namespace {

using Kind = Datum::Kind;
using Gathered = absl::InlinedVector<Datum, 64>;

Datum list_of(const Gathered& items, Arena& arena) { return Datum::list(arena.copy<Datum>(items)); }

Datum name_of_thread(const Value& thread, Arena& arena) {
  const Value* name = arena.make(thread_name(thread));
  if (!name->string().content.empty()) return Datum::stored(name);
  const std::string by_id = thread_label(thread);
  return by_id.empty() ? Datum::stored(name) : Datum::text(arena.copy(by_id));
}

Datum label_of(const Type& type) {
  const std::string_view label = type.annotation_value("jdk.jfr.Label");
  return Datum::text(label.empty() ? type.modern_name : label);
}

Datum take_derived(const Move& move, const Value& owner, Scratch& scratch) {
  Arena& arena = scratch.arena;
  if (move.derived == Derived::event_type) return Datum::text(owner.type()->modern_name);
  if (move.derived == Derived::event_label) return label_of(*owner.type());
  if (move.derived == Derived::setting_for || move.derived == Derived::setting_label) {
    const Type* type = owner.chunk().metadata().type(owner.get("id").integer());
    return type == nullptr                        ? Datum()
           : move.derived == Derived::setting_for ? Datum::text(type->modern_name)
                                                  : label_of(*type);
  }
  if (move.derived == Derived::recording)
    return Datum::text(scratch.recording.empty() ? owner.chunk().location().file : scratch.recording);
  if (move.derived == Derived::thread_name) return name_of_thread(owner, arena);
  const auto read = [&](const Field& field) { return Datum::of(*arena.make(owner.get(field)), Unit::none, arena); };
  const Datum start = read(*move.field);
  if (start.kind() != Kind::integer) return {};
  const Datum duration = move.other == nullptr ? Datum() : read(*move.other);
  return Datum::integer(start.integer() + (duration.kind() == Kind::integer ? duration.integer() : 0), Unit::timestamp);
}

Datum take_field(const Move& move, const Datum& from, Scratch& scratch) {
  if (from.kind() == Kind::object) {
    const Object& object = from.object();
    if (const Datum* member = object.find(move.name)) return *member;
    if (object.base.kind() == Kind::stored) return take_field(move, object.base, scratch);
    if (!move.may_name_itself || move.name != "value") return {};
    return object.base.is_null() ? from : object.base;
  }
  if (from.kind() != Kind::stored) return move.may_name_itself ? from : Datum();
  const Value& owner = from.stored();
  if (owner.kind() != Value::Kind::structure) return {};
  if (move.kind == Move::Kind::derived) return take_derived(move, owner, scratch);
  if (move.field == nullptr) return {};
  return Datum::stored(new (scratch.arena.allocate<Value>()) Value(owner.get(*move.field)));
}

Datum take_elements(const Move& move, const Datum& from, Scratch& scratch) {
  Arena& arena = scratch.arena;
  // select() keeps elements under their index.
  if (from.kind() == Kind::object) return take_field(move, from, scratch);
  if (!from.is_array()) return {};
  if (move.kind == Move::Kind::index) {
    if (move.first >= from.array_size()) return {};
    return from.kind() == Kind::list ? from.list()[move.first]
                                     : Datum::stored(arena.make(from.stored().at(move.first)));
  }
  Gathered items;
  std::size_t index = 0;
  any_element(from, arena, [&](const Datum& element) {
    if (index >= move.first && index < move.last) items.push_back(element);
    return ++index >= move.last;
  });
  return list_of(items, arena);
}

Datum take_filtered(const Term& filter, const Datum& from, Scratch& scratch) {
  if (!from.is_array()) return filter.holds(from, scratch) ? from : Datum();
  Gathered items;
  any_element(from, scratch.arena, [&](const Datum& element) {
    if (filter.holds(element, scratch)) items.push_back(element);
    return false;
  });
  return list_of(items, scratch.arena);
}

[[gnu::noinline]] Datum follow_each(std::span<const Move> moves, const Datum& array, Scratch& scratch) {
  Gathered items;
  any_element(array, scratch.arena, [&](const Datum& element) {
    const Datum found = follow(moves, element, scratch);
    if (!found.is_array()) {
      items.push_back(found);
      return false;
    }
    return any_element(found, scratch.arena, [&](const Datum& inner) { return items.push_back(inner), false; });
  });
  return list_of(items, scratch.arena);
}

}  // namespace

std::optional<Move> field_move(const Type& owner, std::string_view name) {
  Move move{.derived = derived_field(owner, name), .field = owner.field(name), .name = std::string(name)};
  if (move.derived == Derived::thread) {
    move.field = owner.thread_field();
  } else if (move.derived != Derived::none) {
    move.kind = Move::Kind::derived;
    move.field = owner.field("startTime");
    move.other = owner.field("duration");
  } else if (move.field == nullptr) {
    return std::nullopt;
  }
  return move;
}

Datum take(const Move& move, const Datum& from, Scratch& scratch) {
  if (move.kind <= Move::Kind::derived) return take_field(move, from, scratch);
  if (move.kind == Move::Kind::filter) return take_filtered(move.filter.front(), from, scratch);
  return take_elements(move, from, scratch);
}

Datum follow(std::span<const Move> moves, Datum from, Scratch& scratch) {
  for (std::size_t at = 0; at < moves.size() && !from.is_null(); ++at) {
    if (fans_out(moves[at], from)) return follow_each(moves.subspan(at), from, scratch);
    from = take(moves[at], from, scratch);
  }
  return from;
}

Datum field_by_name(const Value& owner, std::string_view name, Scratch& scratch) {
  const std::optional<Move> move = field_move(*owner.type(), name);
  if (!move) return {};
  const Unit unit = move->kind == Move::Kind::field ? unit_of(*move->field) : Unit::none;
  return decoded(take(*move, Datum::stored(&owner), scratch), unit, scratch.arena);
}

}  // namespace jfr::jfrpath
