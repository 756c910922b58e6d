#include "analysis/query/inventory.hpp"

#include <fmt/format.h>

#include "jfr/type_names.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::query {
namespace {

using jfrpath::Root;

Datum text_or_null(std::string_view text) { return text.empty() ? Datum() : Datum::text(text); }

template <class Thing, class Describe>
Datum list_of(const std::vector<Thing>& things, Arena& arena, Describe describe) {
  const std::span<Datum> items = arena.array<Datum>(things.size());
  std::ranges::transform(things, items.begin(), [&](const Thing& thing) { return describe(thing, arena); });
  return Datum::list(items);
}

// @Label(File Read)
Datum describe_annotation(const Annotation& annotation, Arena& arena) {
  std::string text = fmt::format("@{}", simple_type_name(annotation.name));
  const std::vector<std::string_view> values = annotation.values();
  if (!values.empty()) text += fmt::format("({})", fmt::join(values, ", "));
  return Datum::text(arena.copy(text));
}

Datum describe_setting(const Setting& setting, Arena& arena) {
  return make_object({{"name", Datum::text(setting.name)},
                      {"type", setting.type == nullptr ? Datum() : Datum::text(setting.type->name)},
                      {"defaultValue", Datum::text(setting.default_value)}},
                     arena, {.label = setting.name});
}

Datum describe_field(const Field& field, Arena& arena) {
  return make_object({{"name", Datum::text(field.name)},
                      {"type", Datum::text(field.type->name)},
                      {"dimension", Datum::integer(field.array ? 1 : 0)},
                      {"constantPool", Datum::boolean(field.pooled)},
                      {"annotations", list_of(field.annotations, arena, describe_annotation)}},
                     arena, {.label = field.name});
}

Datum describe_type(const Type& type, Arena& arena) {
  const Datum fields = list_of(type.fields, arena, describe_field);
  std::vector<Member> by_name;
  by_name.reserve(type.fields.size());
  for (const Field& field : type.fields) by_name.push_back({field.name, fields.list()[field.index]});
  return make_object({{"name", Datum::text(type.name)},
                      {"id", Datum::integer(type.id)},
                      {"superType", text_or_null(type.super_type)},
                      {"annotations", list_of(type.annotations, arena, describe_annotation)},
                      {"settings", list_of(type.settings, arena, describe_setting)},
                      {"fields", fields},
                      {"fieldsByName", make_object(by_name, arena, {.label = "{…}"})}},
                     arena);
}

}  // namespace

bool Inventory::serves(const jfrpath::Selector& selector) {
  return selector.root != Root::events && (selector.root != Root::constants || selector.types.alternatives.empty());
}

void Inventory::add(const Chunk& chunk, const Origin& origin) {
  if (selector_.root == Root::metadata) add_types(chunk);
  if (selector_.root == Root::chunks) add_chunk(chunk, origin);
  if (selector_.root == Root::constants) add_pools(chunk);
}

// Of several declarations of one name, the first with the most fields.
void Inventory::add_types(const Chunk& chunk) {
  const std::shared_ptr<const Metadata> metadata = chunk.metadata().shared_from_this();
  if (std::exchange(last_metadata_, metadata) == metadata) return;
  for (const Type* type : selected_types(selector_, *metadata, names_)) {
    auto& [fields, row] = types_[std::string(type->name)];
    if (!row.is_null() && fields >= type->fields.size()) continue;
    Arena scratch;
    fields = type->fields.size();
    row = RowContext::hold(describe_type(*type, scratch), arena_);
  }
}

void Inventory::add_chunk(const Chunk& chunk, const Origin& origin) {
  const std::string& file = chunk.location().file;
  const std::size_t index = chunks_by_file_[file]++;
  const ChunkHeader& header = chunk.header();
  std::vector<Member> members{{"index", Datum::integer(index)},
                              {"offset", Datum::integer(chunk.location().offset)},
                              {"size", Datum::integer(header.size, Unit::bytes)},
                              {"startNanos", Datum::integer(header.start_nanos)},
                              {"duration", Datum::integer(header.duration_nanos, Unit::timespan)},
                              {"compressed", Datum::boolean((header.flags & ChunkHeader::varints_flag) != 0)}};
  if (names_files_) members.push_back({"file", Datum::text(arena_.copy(valid_utf8(file)))});
  const std::size_t shown = members.size();
  members.push_back({"recording", Datum::text(arena_.copy(origin.name))});
  members.push_back({"startTime", Datum::integer(header.start_nanos, Unit::timestamp)});
  members.push_back(
      {"endTime", Datum::integer(jfrpath::Integer{header.start_nanos} + header.duration_nanos, Unit::timestamp)});
  chunks_.push_back(make_object(members, arena_, {.hidden = members.size() - shown}));
}

void Inventory::add_pools(const Chunk& chunk) {
  for (const Type& type : chunk.metadata().types()) {
    const auto count = std::ranges::count_if(chunk.constants(type), [&](const Constant& constant) {
      return chunk.find_constant(type, constant.key) == &constant;
    });
    if (count > 0) pools_[std::string(type.name)] += count;
  }
}

std::vector<Datum> Inventory::rows() {
  std::vector<Datum> rows = chunks_;
  for (const auto& [name, type] : types_) rows.push_back(type.second);
  for (const auto& [name, count] : pools_)
    rows.push_back(make_object({{"name", Datum::text(name)}, {"count", Datum::integer(count)}}, arena_));
  return rows;
}

}  // namespace jfr::query
