// Rows that are sorted, grouped or joined outlive their chunk. A struct among their values then becomes an object with
// its JSON, its label, and those of its fields that the query goes on to name.

#include "analysis/query/context.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

using Kind = Datum::Kind;

// Copies text, lists and objects, and leaves their parts to `copy`.
template <class Copy, class CopyBase>
Datum copy_container(const Datum& datum, Arena& arena, Copy copy, CopyBase copy_base) {
  if (datum.kind() == Kind::text) return Datum::text(arena.copy(datum.text()));
  if (datum.kind() == Kind::list) {
    const std::span<Datum> items = arena.array<Datum>(datum.array_size());
    std::ranges::transform(datum.list(), items.begin(), copy);
    return Datum::list(items);
  }
  if (datum.kind() != Kind::object) return datum;
  const Object& object = datum.object();
  const std::span<Member> members = arena.array<Member>(object.members.size());
  std::ranges::transform(object.members, members.begin(),
                         [&](const Member& member) { return Member{arena.copy(member.name), copy(member.value)}; });
  return Datum::object(arena.make(Object{members, object.hidden, copy_base(object.base), arena.copy(object.json),
                                         arena.copy(object.label), object.recording}));
}

}  // namespace

void Reach::add(const jfrpath::Expression& expression, std::size_t steps_before) {
  for (const jfrpath::Step& step : expression.path) {
    if (step.kind == jfrpath::Step::Kind::field) {
      names.insert(step.name);
      depth = std::max(depth, ++steps_before);
    }
    for (const auto& predicate : step.predicate) add(predicate, steps_before);
  }
  for (const auto& operand : expression.operands) add(operand, steps_before);
}

std::span<const Member> fields_of(const Value& value, Arena& arena) {
  const std::span<Member> members = arena.array<Member>(value.type()->fields.size());
  value.for_each_field([&](const Field& field, const Value& member) {
    const bool plain_number = member.kind() == Value::Kind::real || member.kind() == Value::Kind::integer;
    members[field.index] = {field.name,
                            Datum::of(*arena.make(member), plain_number ? jfrpath::unit_of(field) : Unit::none, arena)};
  });
  return members;
}

Datum Context::hold(const Datum& datum, Arena& arena) {
  if (datum.kind() == Kind::stored) return Datum::stored(arena.make(datum.stored()));
  const auto copy = [&](const Datum& part) { return hold(part, arena); };
  return copy_container(datum, arena, copy, copy);
}

Datum Context::detach_row(const Datum& row, Arena& arena, bool shared) {
  const Datum copy = copy_out(row, {arena, reach_.depth, true, shared});
  if (recording_ == 0 || copy.kind() != Kind::object) return copy;
  Object object = copy.object();
  object.recording = recording_;
  return Datum::object(arena.make(object));
}

Datum Context::copy_out(const Datum& datum, const Copying& copying) {
  const auto copy = [&](const Datum& part) {
    return copy_out(part, {copying.arena, copying.depth, false, copying.shared});
  };
  if (datum.kind() != Kind::stored) {
    return copy_container(datum, copying.arena, copy, [&](const Datum& base) { return copy_out(base, copying); });
  }
  const Arena::Mark mark = arena().mark();
  Datum result;
  if (datum.is_array()) {
    const std::span<Datum> items = copying.arena.array<Datum>(datum.array_size());
    auto next = items.begin();
    for_each_item(datum, arena(), [&](const Datum& item) { *next++ = copy(item); });
    result = Datum::list(items);
  } else if (const Constant* constant = datum.stored().constant();
             constant == nullptr || !copying.shared || copying.all_fields) {
    result = detach_struct(datum.stored(), copying);
  } else if (const auto known = detached_.find({constant, copying.depth}); known != detached_.end()) {
    result = known->second;
  } else {
    result = detach_struct(datum.stored(), copying);
    detached_[{constant, copying.depth}] = result;
  }
  arena().rewind(mark);
  return result;
}

Datum Context::detach_struct(const Value& value, const Copying& copying) {
  std::vector<Member> members;
  if (copying.all_fields) std::ranges::copy(fields_of(value, arena()), std::back_inserter(members));
  const std::size_t shown = members.size();
  for (const std::string& name : reach_.names) {
    if (copying.depth == 0 || (copying.all_fields && value.type()->field(name) != nullptr)) continue;
    if (const Datum field = field_by_name(value, name, scratch); !field.is_null()) members.push_back({name, field});
  }
  const Copying inner{copying.arena, copying.depth == 0 ? 0 : copying.depth - 1, false, copying.shared};
  for (Member& member : members) member = {copying.arena.copy(member.name), copy_out(member.value, inner)};
  Buffer json;
  put_json(json, Datum::stored(&value));
  const std::string_view name = value.type()->is_event ? value.type()->name : label(Datum::stored(&value), arena());
  return make_object(
      members, copying.arena,
      {.hidden = members.size() - shown, .json = copying.arena.copy(json.text()), .label = copying.arena.copy(name)});
}

}  // namespace jfr::query
