#include "jfr/type.hpp"

namespace jfr {

std::vector<std::string_view> Annotation::values(std::string_view member) const {
  // An array is stored as member-0, member-1 and so on.
  std::vector<std::string_view> found;
  for (const auto& [key, value] : attributes) {
    if (key == member) return {value};
    if (key.starts_with(member) && key[member.size()] == '-') found.push_back(value);
  }
  return found;
}

const Annotation* Annotated::annotation(std::string_view type_name) const {
  for (const Annotation& candidate : annotations) {
    if (candidate.name == type_name) return &candidate;
  }
  return nullptr;
}

std::string_view Annotated::annotation_value(std::string_view type_name) const {
  const Annotation* found = annotation(type_name);
  if (found == nullptr) return {};
  const auto values = found->values();
  return values.empty() ? std::string_view{} : values.front();
}

const Field* Type::field(std::string_view field_name) const {
  for (const Field& candidate : fields) {
    if (candidate.name == field_name) return &candidate;
  }
  return nullptr;
}

const Field* Type::thread_field() const {
  for (const std::string_view field_name : {"eventThread", "sampledThread", "thread"}) {
    const Field* found = field(field_name);
    if (found != nullptr && !found->array && found->type->name == "java.lang.Thread") return found;
  }
  return nullptr;
}

std::vector<std::string_view> Type::categories() const {
  const Annotation* found = annotation("jdk.jfr.Category");
  return found == nullptr ? std::vector<std::string_view>{} : found->values();
}

}  // namespace jfr
