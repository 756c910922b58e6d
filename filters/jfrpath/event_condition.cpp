#include "filters/jfrpath/event_condition.hpp"

namespace jfr::jfrpath {
namespace {

template <class Parse>
auto attempt(Parse parse, std::string_view text, std::optional<QueryError>& furthest) {
  std::optional<decltype(parse(text))> tree;
  try {
    tree = parse(text);
  } catch (const QueryError& error) {
    if (!furthest || error.offset() > furthest->offset()) furthest = error;
  }
  return tree;
}

bool has_field(const Type& type, const std::string& name) {
  return type.field(name) != nullptr || derived_field(type, name) != Derived::none;
}

}  // namespace

EventCondition::EventCondition(std::string_view text) {
  std::optional<QueryError> error;
  predicate_ = attempt(parse_expression, text, error);
  selector_ = attempt(parse_selector, text, error);
  if (!predicate_ && !selector_) throw QueryError(*error);
  if (selector_ && selector_->root != Root::events) selector_->place.fail("expected an event type or a predicate");
  if (predicate_ && predicate_->kind == Expression::Kind::literal) selector_.reset();
}

std::vector<std::string> EventCondition::type_globs() const {
  std::vector<std::string> globs;
  if (!selector_) return globs;
  for (const auto& alternative : selector_->types.alternatives) globs.push_back(alternative.glob);
  return globs;
}

bool EventCondition::is_predicate(const Metadata& metadata) const {
  if (!selector_) return true;
  if (!predicate_ || predicate_->kind != Expression::Kind::path) return false;
  bool names_field = false;
  for (const Type& type : metadata.types()) {
    if (!type.is_event) continue;
    if (selector_->types.matches(type.name)) return false;
    names_field = names_field || has_field(type, predicate_->path.front().name);
  }
  // Types are capitalised or qualified, so anything else is a field that this chunk lacks.
  const std::string& glob = selector_->types.alternatives.front().glob;
  return names_field || (glob.find('.') == std::string::npos && glob.front() >= 'a' && glob.front() <= 'z');
}

EventCondition::Terms EventCondition::bind(const Metadata& metadata, NameCheck& check) const {
  const bool about_all = is_predicate(metadata);
  Terms terms(metadata.types().size());
  for (const Type& type : metadata.types()) {
    if (!type.is_event) continue;
    if (about_all) {
      terms[type.index] = bind_condition(*predicate_, Shape::of(type), check);
    } else if (selector_->types.matches(type.name)) {
      terms[type.index] =
          bind_condition({.kind = Expression::Kind::path, .path = selector_->path}, Shape::of(type), check);
    }
  }
  return terms;
}

}  // namespace jfr::jfrpath
