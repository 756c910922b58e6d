#include "analysis/query/routing.hpp"

#include <absl/container/inlined_vector.h>

namespace jfr::query {
namespace {

// A constant's row is its key as `id`, and its fields. These types have no fields in JSON, so the row lists them.
bool lists_fields(const Type& type) {
  return type.simple || type.kind != TypeKind::structure || type.name == "java.lang.Class";
}

Shape constant_shape(const Type& type) {
  Shape shape = lists_fields(type) ? Shape{.kind = Shape::Kind::structure} : Shape::of(type);
  if (type.field("id") == nullptr) shape.members.push_back({"id", {.kind = Shape::Kind::number}});
  if (!lists_fields(type)) return shape;
  for (const Field& field : type.fields) shape.members.push_back({std::string(field.name), Shape::of(field)});
  if (type.fields.empty()) shape.members.push_back({"value", Shape::of(type)});
  if (type.simple && type.field("value") == nullptr) shape.members.push_back({"value", Shape::of(type), true});
  return shape;
}

Datum constant_row(const Chunk& chunk, const Type& type, const Constant& constant, Arena& arena) {
  const Datum value = Datum::of(*arena.make(Value(chunk, type, constant)), Unit::none, arena);
  absl::InlinedVector<Member, 8> members;
  if (type.field("id") == nullptr) members.push_back({"id", Datum::integer(constant.key)});
  if (!lists_fields(type)) return make_object(members, arena, {.base = value});
  if (type.simple) members.push_back({type.fields.front().name, value});
  if (!type.simple && is_stored_struct(value)) {
    std::ranges::copy(fields_of(value.stored(), arena), std::back_inserter(members));
  } else {
    members.push_back({"value", value});
  }
  return make_object(members, arena, {.hidden = type.simple ? 1U : 0U});
}

}  // namespace

Route::Route(const jfrpath::Path& path, bool whole_arrays, Operations operations, const Binding& binding)
    : path_(bind_path(path, binding.row, binding.check)),
      whole_arrays_(whole_arrays && !path_.through_array),
      result_(whole_arrays_ ? path_.shape : path_.shape.element()) {
  if (!yields_rows()) return;
  for (const Operation* operation : operations)
    bound_.push_back(operation->bind({result(), binding.check, binding.metadata}));
}

Routing::Routing(const jfrpath::Selector& selector, bool whole_arrays, Operations operations)
    : selector_(selector),
      whole_arrays_(whole_arrays),
      operations_(operations),
      changes_(std::ranges::find_if(operations, [](const Operation* one) { return one->collector() != nullptr; }) -
               operations.begin()) {}

std::shared_ptr<const Routing::Routes> Routing::routes(const Metadata& metadata) {
  return memo_.get(metadata, [&] { return bind(metadata); });
}

Routing::Routes Routing::bind(const Metadata& metadata) {
  Routes routes(metadata.types().size());
  for (const Type* type : selected_types(selector_, metadata, names_)) {
    const Shape row = reads_constants() ? constant_shape(*type) : Shape::of(*type);
    Route route(selector_.path, whole_arrays_, operations_, {row, names_, &metadata});
    if (route.yields_rows()) routes[type->index] = std::move(route);
  }
  return routes;
}

void for_each_constant_row(const Chunk& chunk, const Routing::Routes& routes, RowContext& context,
                           absl::FunctionRef<void(const Route&, const Datum&)> visit) {
  for (const Type& type : chunk.metadata().types()) {
    if (!routes[type.index]) continue;
    for (const Constant& constant : chunk.constants(type)) {
      if (chunk.find_constant(type, constant.key) != &constant) continue;
      context.arena().clear();
      visit(*routes[type.index], constant_row(chunk, type, constant, context.arena()));
    }
  }
}

}  // namespace jfr::query
