#include "filters/redaction/field_rules.hpp"

#include <fmt/core.h>

#include "filters/selection/names.hpp"
#include "filters/selection/suggestions.hpp"
#include "jfr/type_names.hpp"

namespace jfr::filters {
namespace {

using jfrpath::Move;
using jfrpath::QueryError;
using jfrpath::Root;

template <class Work>
auto naming_origin(const FieldRule& rule, Work work) {
  try {
    return work();
  } catch (const QueryError& error) {
    throw Error(rule.origin + ": " + error.what());
  }
}

// Events share constants, so changing one through an event would change it for the others too.
void refuse_crossing(std::span<const jfrpath::Step> path, const Type& type) {
  jfrpath::Crossing last;
  for (auto next = jfrpath::first_crossing(path, type); next.step != nullptr;) {
    last = next;
    path = path.subspan(next.step - path.data());
    next = jfrpath::first_crossing(path, *last.pool);
  }
  if (last.step == nullptr) return;
  const jfrpath::Place& place = last.step->place;
  place.fail(fmt::format("this field is in a constant, which other events share; write cp/{}/{}", last.pool->name,
                         std::string_view(*place.source).substr(place.offset)));
}

bool has_misspelt_type(const jfrpath::Selector& selector, const Metadata& metadata) {
  for (const auto& alternative : selector.types.alternatives)
    for (const Type& type : metadata.types())
      for (const std::string_view name : {type.name, simple_type_name(type.name)})
        if (!type.is_event && edit_distance(alternative.glob, name, 2) <= 2) return true;
  return false;
}

const Field* last_field(const jfrpath::Term& path, const jfrpath::Selector& selector) {
  const Field* field = nullptr;
  for (const Move& move : path.moves) {
    if (move.kind == Move::Kind::derived)
      selector.path.back().place.fail("this value is computed from other fields; name those instead");
    if (move.kind == Move::Kind::field && move.field != nullptr) field = move.field;
  }
  return field;
}

}  // namespace

jfrpath::Selector parse_field_rule(const FieldRule& rule) {
  return naming_origin(rule, [&] {
    jfrpath::Selector selector = jfrpath::parse_selector(rule.path);
    const bool has_field = std::any_of(selector.path.begin(), selector.path.end(), [](const jfrpath::Step& step) {
      return step.kind == jfrpath::Step::Kind::field;
    });
    const bool selects_values = selector.root == Root::constants || (selector.root == Root::events && has_field);
    if (selector.types.alternatives.empty() || !selects_values)
      selector.place.fail("name a field to redact, as in TYPE/FIELD, TYPE[PREDICATE]/FIELD or cp/TYPE/FIELD");
    return selector;
  });
}

FieldRules::FieldRules(const CompiledPolicy& policy) : policy_(policy), states_(policy.selectors.size()) {
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const FieldRule& rule = policy.rules.fields[index];
    if (!rule.portable || policy.selectors[index].root != Root::events) continue;
    FilterList types{.excludes = true, .origin = rule.origin + ":"};
    for (const auto& alternative : policy.selectors[index].types.alternatives) types.items.push_back(alternative.glob);
    states_[index].event_types.emplace(std::move(types));
  }
}

std::shared_ptr<const BoundRules> FieldRules::bind(const Chunk& chunk) {
  for (State& state : states_) {
    if (!state.event_types) continue;
    EventSelector unused(chunk);
    state.event_types->restrict(chunk, unused);
  }
  return bound_.get(chunk.metadata(), [&] {
    BoundRules bound(chunk.metadata().types().size());
    for (std::size_t index = 0; index < states_.size(); ++index)
      naming_origin(policy_.rules.fields[index], [&] { bind(index, chunk.metadata(), bound); });
    return bound;
  });
}

void FieldRules::bind(std::size_t index, const Metadata& metadata, BoundRules& bound) {
  const FieldRule& rule = policy_.rules.fields[index];
  const jfrpath::Selector& selector = policy_.selectors[index];
  State& state = states_[index];
  jfrpath::NameCheck ignored;
  jfrpath::NameCheck& types = !rule.portable ? state.names : state.event_types ? ignored : state.constant_types;
  const std::vector<const Type*> selected = jfrpath::selected_types(selector, metadata, types);
  if (&types == &state.constant_types && (!selected.empty() || has_misspelt_type(selector, metadata)))
    jfrpath::selected_types(selector, metadata, state.names);
  for (const Type* type : selected) {
    if (selector.root == Root::constants && type->is_event) continue;
    refuse_crossing(selector.path, *type);
    jfrpath::Term path =
        jfrpath::bind_path(selector.path, jfrpath::Shape::of(*type), rule.optional ? ignored : state.names);
    if (path.absent()) continue;
    const Field* field = last_field(path, selector);
    bound[type->index].push_back({index, rule.rule, policy_.places.of(*type, field), std::move(path), field});
  }
}

void FieldRules::check() const {
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const State& state = states_[index];
    if (state.event_types) state.event_types->check();
    naming_origin(policy_.rules.fields[index], [&] { state.names.verify(); });
  }
}

std::vector<std::string> FieldRules::warnings() const {
  std::vector<std::string> all;
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const FieldRule& rule = policy_.rules.fields[index];
    const State& state = states_[index];
    if (rule.optional) continue;
    if (!state.constant_types.clean()) all.push_back(rule.origin + ": the recording has no such type of constant");
    if (!state.event_types) continue;
    for (std::string& warning : state.event_types->warnings()) all.push_back(std::move(warning));
  }
  return all;
}

void for_each_leaf(const Value& value, const Field* field, absl::FunctionRef<void(const Value&, const Field*)> visit) {
  if (value.is_null()) return;
  if (value.kind() == Value::Kind::array)
    value.for_each_element([&](const Value& element) { for_each_leaf(element, field, visit); });
  else if (value.kind() == Value::Kind::structure && (field == nullptr || !field->pooled))
    value.for_each_field([&](const Field& member, const Value& inner) { for_each_leaf(inner, &member, visit); });
  else
    visit(value, field);
}

}  // namespace jfr::filters
