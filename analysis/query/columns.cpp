#include "analysis/query/columns.hpp"

namespace jfr::query {
namespace {

bool is_nest(const Datum& datum) {
  return datum.kind() == Datum::Kind::object && datum.object().json.empty() && datum.object().label.empty();
}

bool is_nest(const Shape& shape) { return shape.type == nullptr && !shape.array && !shape.members.empty(); }

// What a join has added comes after the row's own fields.
bool comes_last(std::string_view name) { return name.starts_with('$'); }

struct CellEncoder {
  void put_row(const Datum& row) {
    if (row.is_scalar() || row.is_array()) return put({"value", row});
    if (row.kind() == Datum::Kind::stored) {
      for (const Member& field : fields_of(row.stored(), context.arena())) put(field);
      return;
    }
    const Object& object = row.object();
    // A struct that was not a row when it left its chunk has no list of its fields.
    if (object.shown().empty() && !object.json.empty()) return put({"value", row});
    for (const bool last : {false, true}) {
      if (last && !object.base.is_scalar()) put_row(object.base);
      for (const Member& member : object.shown()) {
        if (comes_last(member.name) == last) put(member);
      }
    }
  }

  void put(const Member& member) {
    if (is_nest(member.value)) {
      CellEncoder{out, context, put_cell, (prefix + std::string(member.name)).append("/")}.put_row(member.value);
      return;
    }
    put_piece(out, [&] {
      out.append(prefix);
      out.append(member.name);
    });
    put_piece(out, [&] {
      if (!member.value.is_null()) put_value(member.value);
    });
  }

  void put_value(const Datum& value) {
    const Constant* constant = is_stored_struct(value) ? value.stored().constant() : nullptr;
    if (constant == nullptr) return put_cell(out, value, context.arena());
    const auto [cell, is_new] = context.cells.try_emplace(constant);
    if (!is_new) return out.append(cell->second);
    const std::size_t start = out.size();
    put_cell(out, value, context.arena());
    cell->second = out.text().substr(start);
  }

  Buffer& out;
  Context& context;
  PutCell put_cell;
  std::string prefix;
};

}  // namespace

void encode_cells(Buffer& out, const Datum& row, Context& context, PutCell put_cell) {
  CellEncoder{out, context, put_cell}.put_row(row);
}

void Columns::add(const Shape& row) {
  if (row.array || (row.struct_type() == nullptr && row.members.empty())) {
    index_of("value");
  } else {
    add("", row);
  }
}

void Columns::add(const std::string& prefix, const Shape& shape) {
  for (const bool last : {false, true}) {
    if (last && shape.struct_type() != nullptr) {
      for (const Field& field : shape.struct_type()->fields) index_of(prefix + std::string(field.name));
    }
    for (const auto& [name, member, hidden] : shape.members) {
      if (hidden || comes_last(name) != last) continue;
      if (is_nest(member)) {
        add(prefix + name + "/", member);
      } else {
        index_of(prefix + name);
      }
    }
  }
}

void Columns::spread(std::string_view encoded_row, std::vector<std::string_view>& cells) {
  cells.assign(names_.size(), {});
  for (std::size_t index = 0; !encoded_row.empty(); ++index) {
    const std::string_view name = take_piece(encoded_row);
    const std::string_view cell = take_piece(encoded_row);
    if (index >= names_.size() || names_[index] != name) index = index_of(name);
    cells.resize(names_.size());
    cells[index] = cell;
  }
}

std::size_t Columns::index_of(std::string_view name) {
  const auto [entry, is_new] = indexes_.try_emplace(std::string(name), names_.size());
  if (is_new) names_.emplace_back(name);
  return entry->second;
}

}  // namespace jfr::query
