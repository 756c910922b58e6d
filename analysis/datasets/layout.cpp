#include "analysis/datasets/layout.hpp"

#include <absl/hash/hash.h>

#include <algorithm>

#include "analysis/tables/table.hpp"
#include "filters/jfrpath/moves.hpp"
#include "libjfr/model/field_form.hpp"

namespace jfr::datasets {
namespace {

using jfrpath::Expression;
using jfrpath::Move;
using Kind = Source::Kind;

constexpr std::size_t most_columns = 10'000;
constexpr std::size_t deepest_struct = 4;

// Null if the type lacks a field on the way.
std::shared_ptr<const jfrpath::Term> term_for(const Expression& path, const Type& event_type) {
  jfrpath::NameCheck ignored;
  auto term = std::make_shared<jfrpath::Term>(bind_path(path.path, jfrpath::Shape::of(event_type), ignored));
  return term->absent() ? nullptr : term;
}

ColumnType scalar_type(TypeKind kind, const Field& field) {
  switch (kind) {
    case TypeKind::boolean: return ColumnType::boolean;
    case TypeKind::float32: return ColumnType::float32;
    case TypeKind::float64: return ColumnType::float64;
    case TypeKind::character:
    case TypeKind::string: return ColumnType::text;
    default: break;
  }
  if (field.time_kind == TimeKind::timestamp) return ColumnType::timestamp;
  const bool is_unsigned_long = kind == TypeKind::int64 && field.is_unsigned && field.time_kind == TimeKind::none;
  return is_unsigned_long ? ColumnType::unsigned_integer : ColumnType::integer;
}

class Builder {
 public:
  explicit Builder(const Options& options)
      : options_(options),
        plain_(options.json.shape == JsonShape::plain),
        for_parquet_(options.format == Format::parquet) {}

  Source build(const Type& event_type) {
    Source event{.kind = Kind::itself};
    if (options_.fields.empty()) add_fields(event, event_type);
    for (const Expression& path : options_.fields) add_path(event, path, event_type);
    make_names_unique(event, options_.names_recordings && options_.format != Format::json_lines);
    return event;
  }

 private:
  void add_fields(Source& structure, const Type& type) {
    const bool is_thread = plain_ && role_of(type) == Role::thread;
    for (const Field& field : type.fields) {
      Source member{.name = std::string(field.name), .kind = Kind::field, .field = &field};
      // A thread's group stands as its name.
      const bool by_name = is_thread && !field.array && !field.type->simple && field.type->field("name") != nullptr;
      if (by_name) member.part = Source::Part::name;
      by_name ? make_leaf(member, ColumnType::text) : describe(member, field, field.array);
      add(structure, std::move(member), field.time_unit <= TimeUnit::nanoseconds);
    }
  }

  // Parquet's timestamps end at microseconds, so the rest of a finer one gets a column of its own.
  void add(Source& structure, Source member, bool is_fine) {
    structure.members.push_back(member);
    if (!for_parquet_ || member.type != ColumnType::timestamp || !is_fine) return;
    member.name += "NanoOfMicro";
    member.part = Source::Part::nano_of_micro;
    make_leaf(member, ColumnType::integer);
    structure.members.push_back(std::move(member));
  }

  // `a/x` and `a/y` are members of one `a`. A whole `a` has them anyway.
  void add_path(Source& event, const Expression& path, const Type& event_type) {
    Source chosen{.kind = Kind::path, .path = term_for(path, event_type)};
    if (!chosen.path) return;
    Source* owner = &event;
    for (const jfrpath::Step& step : path.path) {
      if (step.kind == jfrpath::Step::Kind::predicate) continue;
      if (!chosen.name.empty()) {
        auto nest = std::ranges::find(owner->members, chosen.name, &Source::name);
        if (nest == owner->members.end())
          nest = owner->members.insert(nest, Source{.name = chosen.name, .kind = Kind::itself});
        if (nest->kind != Kind::itself) return;
        owner = &*nest;
      }
      chosen.name = step.name;
    }
    const auto same = std::ranges::find(owner->members, chosen.name, &Source::name);
    if (same != owner->members.end() && same->kind != Kind::itself) return;
    if (same != owner->members.end()) owner->members.erase(same);
    const Field* field = describe_path(chosen);
    add(*owner, std::move(chosen), field == nullptr || field->time_unit <= TimeUnit::nanoseconds);
  }

  // Returns the declared field that it ends at, if it does.
  const Field* describe_path(Source& chosen) {
    const jfrpath::Term& term = *chosen.path;
    const auto last = std::find_if(term.moves.rbegin(), term.moves.rend(),
                                   [](const Move& move) { return move.kind <= Move::Kind::derived; });
    if (last == term.moves.rend() || last->kind == Move::Kind::derived || last->field == nullptr) {
      const bool is_time = term.shape.unit == Unit::timestamp && !term.shape.array;
      make_leaf(chosen, is_time ? ColumnType::timestamp : ColumnType::text);
      return nullptr;
    }
    describe(chosen, *last->field, term.shape.array && (last->field->array || term.through_array));
    if (term.moves.size() == 1) {
      chosen.kind = Kind::field;
      chosen.field = last->field;
    }
    return last->field;
  }

  // Gives a source the type and the members of a field, or of an array of such. What has no fixed columns is text.
  void describe(Source& source, const Field& field, bool is_array) {
    if (options_.format == Format::json_lines || (is_array && !for_parquet_))
      return make_leaf(source, ColumnType::text);
    if (is_array) {
      source.type = ColumnType::list;
      return describe(source.members.emplace_back(Source{.name = "element", .kind = Kind::itself}), field, false);
    }
    const Type* type = FieldForm::of(field, true).type;
    if (type == nullptr) return make_leaf(source, ColumnType::text);
    if (type->kind != TypeKind::structure) return make_leaf(source, scalar_type(type->kind, field));
    const Role role = plain_ ? role_of(*type) : Role::other;
    if (role == Role::stack_trace && for_parquet_ && type == field.type) return make_leaf(source, ColumnType::key);
    if (role == Role::java_class || role == Role::frame || type != field.type || type->fields.empty() ||
        open_.size() == deepest_struct || std::ranges::count(open_, type) > 0)
      return make_leaf(source, ColumnType::text);
    open_.push_back(type);
    add_fields(source, *type);
    open_.pop_back();
  }

  void make_leaf(Source& source, ColumnType type) {
    source.type = type;
    if (++columns_ > most_columns) throw Error("an event type has more columns than the limit of 10,000");
  }

  // Two fields of one type can have the same name.
  static void make_names_unique(Source& structure, bool reserves_recording) {
    absl::flat_hash_map<std::string, int> uses;
    if (reserves_recording) uses["recording"] = 1;
    for (Source& member : structure.members) {
      for (int count = 0; (count = ++uses[member.name]) > 1;) member.name += "_" + std::to_string(count);
      if (!member.members.empty()) make_names_unique(member, false);
    }
  }

  const Options& options_;
  bool plain_;
  bool for_parquet_;
  std::vector<const Type*> open_;
  std::size_t columns_ = 0;
};

}  // namespace

Expression parse_field(std::string_view text) {
  Expression path = jfrpath::parse_expression(text);
  if (path.kind != Expression::Kind::path) path.place.fail("expected a field or a path, such as eventThread/javaName");
  return path;
}

Datum Source::other_value_in(const Datum& owner, jfrpath::Scratch& scratch) const {
  if (kind == Kind::absent) return {};
  const Datum value = kind == Kind::itself ? owner : follow(path->moves, owner, scratch);
  return value.kind() == Datum::Kind::stored && value.stored().is_null() ? Datum() : value;
}

Source layout_of(const Type& event_type, const Options& options) { return Builder(options).build(event_type); }

bool has_field(const Type& event_type, const Expression& path) { return term_for(path, event_type) != nullptr; }

tables::Column column_of(const Source& source) {
  tables::Column column{source.name, source.type};
  for (const Source& member : source.members) column.members.push_back(column_of(member));
  return column;
}

std::optional<Source> arranged(Source source, const tables::Column& column, std::size_t first_leaf) {
  if (source.kind != Kind::absent && source.type != column.type) {
    tables::Column wider{column.name, column.type};
    widen(wider, {source.name, source.type});
    if (wider.type != column.type) return std::nullopt;
  }
  std::vector<Source> own = std::exchange(source.members, {});
  tables::Columns names;
  for (const Source& member : own) names.index_of(member.name);
  source.name = column.name;
  source.type = column.type;
  source.first_leaf = first_leaf;
  source.leaves = column.type < ColumnType::structure ? 1 : 0;
  source.has_lists = column.type == ColumnType::list;
  std::size_t placed = 0;
  for (const tables::Column& wanted : column.members) {
    const std::size_t at = names.index_of(wanted.name, placed);
    placed += at < own.size() ? 1 : 0;
    auto member = arranged(at < own.size() ? std::move(own[at]) : Source(), wanted, first_leaf + source.leaves);
    if (!member) return std::nullopt;
    source.leaves += member->leaves;
    source.has_lists |= member->has_lists;
    source.members_hash = absl::HashOf(source.members_hash, member->name, member->type, member->members_hash);
    source.members.push_back(std::move(*member));
  }
  if (placed < own.size() && column.type != ColumnType::text) return std::nullopt;
  return source;
}

}  // namespace jfr::datasets
