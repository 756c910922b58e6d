#include "analysis/query/outlet.hpp"

#include <absl/container/inlined_vector.h>

#include "analysis/tables/readable.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

using Members = absl::InlinedVector<Member, 16>;

bool is_nest(const Datum& datum) {
  return datum.kind() == Datum::Kind::object && datum.object().json.empty() && datum.object().label.empty();
}

bool is_nest(const Shape& shape) { return shape.type == nullptr && !shape.array && !shape.members.empty(); }

// What a join has added comes after the row's own fields.
bool comes_last(std::string_view name) { return name.starts_with('$'); }

template <class Visit>
void for_each_member(const Datum& row, Arena& arena, const Visit& visit) {
  if (row.is_scalar() || row.is_array()) return visit({"value", row});
  if (row.kind() == Datum::Kind::stored) {
    for (const Member& field : fields_of(row.stored(), arena)) visit(field);
    return;
  }
  const Object& object = row.object();
  // A struct that was not a row when it left its chunk has no list of its fields.
  if (object.shown().empty() && !object.json.empty()) return visit({"value", row});
  for (const bool last : {false, true}) {
    if (last && !object.base.is_scalar()) for_each_member(object.base, arena, visit);
    for (const Member& member : object.shown()) {
      if (comes_last(member.name) == last) visit(member);
    }
  }
}

Datum summary_of(const Datum& value, RowContext& context, std::size_t widest) {
  const auto summarise = [&] {
    if (widest == 0) return display_name(value, context.arena());
    return context.arena().copy(tables::cut_to_width(display_name(value, context.arena(), 2 * widest), widest));
  };
  const Constant* constant = is_stored_struct(value) ? value.stored().constant() : nullptr;
  if (constant == nullptr) return Datum::text(summarise());
  const auto [known, is_new] = context.cells.try_emplace(constant);
  if (is_new) known->second = summarise();
  return Datum::text(known->second);
}

void spread(const Datum& row, const std::string& prefix, RowContext& context, std::size_t widest, Members& cells) {
  for_each_member(row, context.arena(), [&](const Member& member) {
    if (is_nest(member.value))
      return spread(member.value, prefix + std::string(member.name) + '.', context, widest, cells);
    cells.push_back({prefix.empty() ? member.name : context.arena().copy(prefix + std::string(member.name)),
                     member.value.is_scalar() ? member.value : summary_of(member.value, context, widest)});
  });
}

void for_each_column(const Shape& shape, const std::string& prefix, absl::FunctionRef<void(const std::string&)> visit) {
  for (const bool last : {false, true}) {
    if (last && shape.struct_type() != nullptr) {
      for (const Field& field : shape.struct_type()->fields) visit(prefix + std::string(field.name));
    }
    for (const auto& [name, member, hidden] : shape.members) {
      if (hidden || comes_last(name) != last) continue;
      is_nest(member) ? for_each_column(member, prefix + name + '.', visit) : visit(prefix + name);
    }
  }
}

}  // namespace

tables::Row cells_of(const Datum& row, RowContext& context, std::size_t widest) {
  Members cells;
  spread(row, "", context, widest, cells);
  return context.arena().copy<Member>(cells);
}

void for_each_column(const Shape& row, absl::FunctionRef<void(const std::string&)> visit) {
  const bool is_plain = row.array || (row.struct_type() == nullptr && row.members.empty());
  is_plain ? visit("value") : for_each_column(row, "", visit);
}

void Outlet::encode(Buffer& rows, const Datum& row, RowContext& context) const {
  using enum tables::Sink::Nesting;
  tables::put_piece(rows, [&] {
    if (sink_.nesting() == json) return context.put_row_json(rows, row);
    if (sink_.nesting() == none) return sink_.encode(rows, cells_of(row, context, sink_.widest_summary()));
    const Member whole{"value", row};
    sink_.encode(rows, {&whole, 1});
  });
}

void Outlet::expect(const Shape& row) {
  if (sink_.needs_columns()) for_each_column(row, [&](const std::string& name) { sink_.expect_column(name); });
}

void Outlet::write(std::string_view rows) {
  for (; !rows.empty() && room_ > 0; room_.store(room_ - 1, std::memory_order_relaxed))
    sink_.write(tables::take_piece(rows));
  sink_.flush();
}

bool Outlet::put(const Datum& row, RowContext& context) {
  constexpr std::size_t block = 64 << 10;
  if (full()) return false;
  encode(pending_, row, context);
  if (pending_.size() > block) flush();
  return true;
}

void Outlet::flush() {
  write(pending_.text());
  pending_.clear();
}

std::size_t Outlet::finish() {
  flush();
  sink_.finish();
  sink_.flush();
  return room_;
}

}  // namespace jfr::query
