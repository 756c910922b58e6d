// Rows that are sorted, grouped or joined outlive their chunk. A struct among their values then becomes an object with
// its JSON, its label, and those of its fields that the query goes on to name.

#include "analysis/query/row_context.hpp"

#include "analysis/tables/sinks.hpp"
#include "filters/jfrpath/label.hpp"
#include "libjfr/model/scalars.hpp"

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
                                         arena.copy(object.label), arena.copy(object.display_name), object.recording}));
}

bool is_made_by_query(const Datum& datum) { return datum.kind() == Kind::object && datum.object().json.empty(); }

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
                            Datum::of(*arena.make(member), plain_number ? unit_of(field) : Unit::none, arena)};
  });
  return members;
}

Datum RowContext::hold(const Datum& datum, Arena& arena) {
  if (datum.kind() == Kind::stored) return Datum::stored(arena.make(datum.stored()));
  const auto copy = [&](const Datum& part) { return hold(part, arena); };
  return copy_container(datum, arena, copy, copy);
}

Datum RowContext::detach_row(const Datum& row, Arena& arena, bool shared) {
  const Datum copy = copy_out(row, {arena, reach_.depth, true, shared});
  if (recording_ == 0 || copy.kind() != Kind::object) return copy;
  Object object = copy.object();
  object.recording = recording_;
  return Datum::object(arena.make(object));
}

Datum RowContext::copy_out(const Datum& datum, const Copying& copying) {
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

Datum RowContext::detach_struct(const Value& value, const Copying& copying) {
  std::vector<Member> members;
  if (copying.all_fields) std::ranges::copy(fields_of(value, arena()), std::back_inserter(members));
  const std::size_t shown = members.size();
  for (const std::string& name : reach_.names) {
    if (copying.depth == 0 || (copying.all_fields && value.type()->field(name) != nullptr)) continue;
    if (const Datum field = field_by_name(value, name, scratch); !field.is_null()) members.push_back({name, field});
  }
  const Copying inner{copying.arena, copying.depth == 0 ? 0 : copying.depth - 1, false, copying.shared};
  for (Member& member : members) member = {copying.arena.copy(member.name), copy_out(member.value, inner)};
  Object object{.hidden = members.size() - shown};
  // An event's JSON is that of its members, among which the long ones, its stack and its thread, are shared.
  if (value.type()->is_event && copying.all_fields) {
    object.label = copying.arena.copy(value.type()->modern_name);
    return make_object(members, copying.arena, object);
  }
  const Datum stored = Datum::stored(&value);
  Buffer json;
  put_json(json, stored);
  object.json = copying.arena.copy(json.text());
  object.label = copying.arena.copy(value.type()->is_event ? value.type()->modern_name : label(stored, arena()));
  if (const Role role = role_of(*value.type()); role >= Role::method && role <= Role::stack_trace) {
    const std::string_view name = display_name(stored, arena());
    if (name != object.label) object.display_name = copying.arena.copy(name);
  }
  return make_object(members, copying.arena, object);
}

JsonChunk& LazyJson::get() {
  std::call_once(made_, [&] { json_.emplace(format_, chunk_); });
  return *json_;
}

void RowContext::put_json(Buffer& out, const Datum& datum) {
  const std::size_t start = out.size();
  if (datum.is_scalar()) {
    tables::put_json(out, datum);
  } else if (datum.kind() == Kind::stored) {
    if (!writer_) writer_.emplace(json_->get());
    writer_->put_value(out, datum.stored());
  } else if (datum.kind() == Kind::list) {
    for (const Datum& item : datum.list()) {
      out.push_back(',');
      put_json(out, item);
    }
    tables::enclose_json(out, start, '[', ']');
  } else {
    is_made_by_query(datum) ? put_row_json(out, datum) : out.append(datum.object().json);
  }
}

void RowContext::put_row_json(Buffer& out, const Datum& row) {
  const std::size_t start = out.size();
  put_members(out, row);
  tables::enclose_json(out, start, '{', '}');
}

void RowContext::put_member(Buffer& out, const Member& member) {
  out.push_back(',');
  put_json_string(out, member.name);
  out.push_back(':');
  put_json(out, member.value);
}

void RowContext::put_members(Buffer& out, const Datum& row) {
  if (is_made_by_query(row)) {
    const Object& object = row.object();
    const auto put_those = [&](bool joined) {
      for (const Member& member : object.shown()) {
        if (member.name.starts_with('$') == joined) put_member(out, member);
      }
    };
    put_those(false);
    if (!object.base.is_scalar()) put_members(out, object.base);
    return put_those(true);
  }
  const std::size_t start = out.size();
  if (!row.is_scalar() && !row.is_array()) put_json(out, row);
  if (out.size() > start && out.data()[start] == '{') {
    out.data()[start] = ',';
    return out.truncate(out.size() == start + 2 ? start : out.size() - 1);
  }
  out.truncate(start);
  put_member(out, {"value", row});
}

std::string_view RowContext::identity(const Datum& datum) {
  text_.clear();
  put_json(text_, datum);
  return text_.text();
}

}  // namespace jfr::query
