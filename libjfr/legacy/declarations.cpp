#include "libjfr/legacy/declarations.hpp"

#include "jfr/limits.hpp"
#include "libjfr/legacy/names.hpp"

namespace jfr::legacy {
namespace {

constexpr std::string_view category = "jdk.jfr.Category";

// Keys restart in each chunk, and the JDK lets a (type id, key) keep the value that it had in the previous one.
// So the ids of all but event types depend on when the chunk starts. async-profiler needs them below 2^31.
std::uint64_t first_type_id(const Schema& schema) {
  constexpr std::uint64_t prime = 8'000'009;
  return event_id_limit + static_cast<std::uint64_t>(schema.start_millis) % prime * 256;
}

}  // namespace

Declarations::Declarations(const Schema& schema) : schema_(schema), next_id_(first_type_id(schema)) {
  for (const char* name : {"boolean", "byte", "char", "short", "int", "long", "float", "double", "java.lang.String"}) {
    shared_[name] = &add_type(name);
  }
}

NewType& Declarations::add_class(std::uint64_t id, std::string_view name) {
  NewType& type = types_.emplace_back(NewType{.id = id, .element = {.name = "class"}});
  set(type.element, "name", name);
  set(type.element, "id", std::to_string(id));
  type.name = type.element.attributes.front().second;
  return type;
}

NewType& Declarations::add_type(const std::string& name, std::string_view label) {
  const int uses = ++uses_of_name_[name];
  NewType& type = add_class(next_id_++, uses == 1 ? name : name + "_" + std::to_string(uses));
  describe(type.element, "jdk.jfr.Label", label);
  return type;
}

NewType& Declarations::add_event(const EventType& old) {
  NewType& type = add_class(old.id, event_name(old.producer, old.path));
  set(type.element, "superType", "jdk.jfr.Event");
  const std::vector<std::string> levels = event_category(old.path);
  if (!levels.empty()) {
    annotate(type.element, std::string(category), std::vector<std::string_view>(levels.begin(), levels.end()));
  }
  describe(type.element, "jdk.jfr.Label", old.label);
  describe(type.element, "jdk.jfr.Description", old.description);
  return type;
}

NewType& Declarations::primitive(const std::string& name) { return *shared_.at(name); }

Element& Declarations::add_field(NewType& owner, std::string_view name, const NewType& type, std::string_view label) {
  Element field{.name = "field"};
  set(field, "name", name);
  set(field, "class", std::to_string(type.id));
  describe(field, "jdk.jfr.Label", label);
  return owner.element.children.emplace_back(std::move(field));
}

Element& Declarations::add_key(NewType& owner, std::string_view name, const NewType& type, std::string_view label) {
  Element& field = add_field(owner, name, type, label);
  set(field, "constantPool", "true");
  return field;
}

void Declarations::set(Element& element, std::string_view attribute, std::string_view value) {
  // Many types can share one struct, or one producer's URI, and each gets its own copy of the text.
  text_bytes_ += attribute.size() + value.size();
  if (text_bytes_ > limits::metadata_bytes) {
    throw_decode_error(schema_.position, "the metadata holds more text than the limit of 64 MiB");
  }
  element.attributes.emplace_back(attribute, tree_.own(std::string(value)));
}

void Declarations::describe(Element& element, const std::string& annotation, std::string_view text) {
  if (!text.empty()) annotate(element, annotation, {&text, 1});
}

void Declarations::mark(Element& element, const std::string& annotation) { annotate(element, annotation, {}); }

void Declarations::mark_relation(Element& field, std::string_view uri) {
  text_bytes_ += uri.size();
  annotate(field, relation_name(uri), {}, "jdk.jfr.Relational");
}

void Declarations::set_unit(Element& field, Unit unit) {
  const auto content_type = [&](const char* name, std::string_view value = {}) {
    annotate(field, name, {&value, value.empty() ? 0U : 1U}, "jdk.jfr.ContentType");
  };
  switch (unit) {
    case Unit::bytes: return content_type("jdk.jfr.DataAmount", "BYTES");
    case Unit::epoch_millis: return content_type("jdk.jfr.Timestamp", "MILLISECONDS_SINCE_EPOCH");
    case Unit::clock_ticks: return content_type("jdk.jfr.Timestamp", "TICKS");
    case Unit::millis: return content_type("jdk.jfr.Timespan", "MILLISECONDS");
    case Unit::nanos: return content_type("jdk.jfr.Timespan", "NANOSECONDS");
    case Unit::ticks: return content_type("jdk.jfr.Timespan", "TICKS");
    case Unit::address: return content_type("jdk.jfr.MemoryAddress");
    case Unit::fraction: return content_type("jdk.jfr.Percentage");
    default: return;
  }
}

void Declarations::annotate(Element& element, const std::string& name, std::span<const std::string_view> values,
                            const std::string& meta) {
  const bool takes_array = name == category;
  NewType*& type = shared_[name];
  if (type == nullptr) {
    type = &add_type(name);
    set(type->element, "superType", "java.lang.annotation.Annotation");
    if (!meta.empty()) mark(type->element, meta);
    if (!values.empty()) {
      Element& member = add_field(*type, "value", primitive("java.lang.String"), {});
      if (takes_array) set(member, "dimension", "1");
    }
  }
  Element annotation{.name = "annotation"};
  set(annotation, "class", std::to_string(type->id));
  for (std::size_t index = 0; index < values.size(); ++index) {
    set(annotation, takes_array ? tree_.own("value-" + std::to_string(index)) : "value", values[index]);
  }
  element.children.push_back(std::move(annotation));
}

Buffer Declarations::encode() {
  Element metadata{.name = "metadata"};
  for (NewType& type : types_) metadata.children.push_back(std::move(type.element));
  Element region{.name = "region"};
  set(region, "locale", schema_.locale);
  set(region, "gmtOffset", std::to_string(schema_.gmt_offset_millis));
  set(region, "translatedFrom", "0.9");  // The writer keeps such a chunk apart from its neighbours.
  tree_.root.name = "root";
  tree_.root.children.push_back(std::move(metadata));
  tree_.root.children.push_back(std::move(region));
  return encode_elements(tree_.root);
}

}  // namespace jfr::legacy
