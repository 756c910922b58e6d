#include "jfr/metadata.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "jfr/detail/record.hpp"
#include "jfr/error.hpp"
#include "jfr/type_names.hpp"
#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/reading/plan_compiler.hpp"

namespace jfr {
namespace {

constexpr std::uint64_t largest_tabled_id = 1 << 16;

std::string_view text_of(const Element& element, std::string_view key) {
  const std::string_view* text = element.attribute(key);
  return text == nullptr ? std::string_view{} : *text;
}

std::optional<std::int64_t> number_of(const Element& element, std::string_view key) {
  const std::string_view text = text_of(element, key);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

bool flag_of(const Element& element, std::string_view key) { return element.attribute(key) != nullptr; }

TypeKind kind_of(std::string_view name) {
  constexpr std::array<std::string_view, 9> primitives{"boolean", "byte",   "short",           "int", "long", "char",
                                                       "float",   "double", "java.lang.String"};
  return static_cast<TypeKind>(std::find(primitives.begin(), primitives.end(), name) - primitives.begin());
}

std::optional<TimeUnit> unit_of(std::string_view name, TimeUnit unnamed) {
  if (name.empty()) return unnamed;
  constexpr std::array<std::string_view, 5> units{"TICKS", "NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS"};
  const auto* found = std::find(units.begin(), units.end(), name.substr(0, name.find("_SINCE_EPOCH")));
  return found == units.end() ? std::nullopt : std::optional(static_cast<TimeUnit>(found - units.begin()));
}

void read_meaning(Field& field) {
  field.is_unsigned = field.annotation("jdk.jfr.Unsigned") != nullptr;
  const bool span = field.annotation("jdk.jfr.Timespan") != nullptr;
  if (!span && field.annotation("jdk.jfr.Timestamp") == nullptr) return;
  const auto unit = span ? unit_of(field.annotation_value("jdk.jfr.Timespan"), TimeUnit::nanoseconds)
                         : unit_of(field.annotation_value("jdk.jfr.Timestamp"), TimeUnit::milliseconds);
  if (!unit) return;  // An unknown unit leaves a plain number.
  field.time_kind = span ? TimeKind::timespan : TimeKind::timestamp;
  field.time_unit = *unit;
}

std::int32_t utc_offset_of(const Element& region) {
  const double millis = static_cast<double>(number_of(region, "gmtOffset").value_or(0)) +
                        static_cast<double>(number_of(region, "dst").value_or(0));
  return std::abs(millis) > 18 * 3600e3 ? 0 : static_cast<std::int32_t>(millis / 1000);
}

// Fills in types once all have been declared, as they refer to each other in any order.
class TypeReader {
 public:
  TypeReader(const Metadata& metadata, const std::uint8_t* place) : metadata_(metadata), place_(place) {}

  void read(const Element& element, Type& type) const {
    read_annotated(element, type);
    for (const Element& child : element.children) {
      if (child.name == "field") {
        Field& field = type.fields.emplace_back();
        field.index = type.fields.size() - 1;
        read_field(child, field);
      } else if (child.name == "setting") {
        Setting& setting = type.settings.emplace_back();
        read_annotated(child, setting);
        setting.type = class_of(child);
        setting.default_value = text_of(child, "defaultValue");
      }
    }
    type.kind = type.fields.empty() ? kind_of(type.name) : TypeKind::structure;
    type.simple = flag_of(element, "simpleType") && type.fields.size() == 1 && !type.is_event;
  }

 private:
  void read_field(const Element& element, Field& field) const {
    read_annotated(element, field);
    field.type = class_of(element);
    if (field.type == nullptr) throw_decode_error(place_, "the metadata has a field of an undeclared type");
    field.pooled = flag_of(element, "constantPool");
    const std::int64_t dimension = number_of(element, "dimension").value_or(0);
    if (dimension > 1) throw_decode_error(place_, "the metadata has an array of more than one dimension");
    field.array = dimension == 1;
    read_meaning(field);
  }

  void read_annotated(const Element& element, Annotated& annotated) const {
    annotated.name = text_of(element, "name");
    for (const Element& child : element.children) {
      const Type* type = child.name == "annotation" ? class_of(child) : nullptr;
      if (type != nullptr) annotated.annotations.push_back({type->name, type, child.attributes});
    }
  }

  const Type* class_of(const Element& element) const {
    const auto id = number_of(element, "class");
    return id ? metadata_.type(*id) : nullptr;
  }

  const Metadata& metadata_;
  const std::uint8_t* place_;
};

std::vector<const Element*> class_elements(const Element& root) {
  std::vector<const Element*> classes;
  for (const Element& section : root.children) {
    for (const Element& element : section.children) {
      if (section.name == "metadata" && element.name == "class") classes.push_back(&element);
    }
  }
  return classes;
}

}  // namespace

Metadata::Metadata(Bytes body) : tree_(std::make_unique<ElementTree>(ElementTree::decode(body))) {
  const std::vector<const Element*> classes = class_elements(tree_->root);
  types_.resize(classes.size());
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const auto id = number_of(*classes[index], "id");
    if (!id) throw_decode_error(body.data(), "the metadata has a type without an id");
    Type& type = types_[index];
    type.index = index;
    type.id = *id;
    type.name = text_of(*classes[index], "name");
    type.modern_name = modern_type_name(type.name);
    type.super_type = text_of(*classes[index], "superType");
    type.is_event = type.super_type == "jdk.jfr.Event" && type.id > Record::checkpoint_id;
    by_id_[type.id] = &type;
    by_name_.try_emplace(type.name, &type);
    by_name_.try_emplace(type.modern_name, &type);
  }

  const TypeReader reader(*this, body.data());
  for (Type& type : types_) {
    reader.read(*classes[type.index], type);
    if (type.kind == TypeKind::string) string_type_ = &type;
    if (type.id > largest_tabled_id) continue;
    events_by_id_.resize(std::max(events_by_id_.size(), type.id + 1));
    events_by_id_[type.id] = type.is_event ? &type : nullptr;
  }
  compile_plans(types_, body.data());

  for (const Element& section : tree_->root.children) {
    if (section.name == "region") utc_offset_seconds_ = utc_offset_of(section);
  }
}

Metadata::~Metadata() = default;

const Type* Metadata::find_type(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const Type* Metadata::type(std::uint64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

const Type* Metadata::rare_event_type(std::uint64_t id) const {
  const Type* found = type(id);
  return found != nullptr && found->is_event ? found : nullptr;
}

}  // namespace jfr
