#include "libjfr/export/json_layout.hpp"

#include <algorithm>

#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

std::string quoted_between(std::string_view before, std::string_view text, std::string_view after) {
  Buffer out;
  out.append(before);
  put_json_string(out, text);
  out.append(after);
  return std::string(out.text());
}

std::vector<const Field*> event_fields(const Type& type, const std::vector<std::string>& names) {
  std::vector<const Field*> fields;
  for (const std::string& name : names) {
    const Field* field = type.field(name);
    if (field != nullptr && std::find(fields.begin(), fields.end(), field) == fields.end()) fields.push_back(field);
  }
  return fields;
}

}  // namespace

std::vector<JsonLayout> json_layouts(const Metadata& metadata, const JsonOptions& options) {
  std::vector<JsonLayout> layouts(metadata.types().size());
  for (const Type& type : metadata.types()) {
    JsonLayout& layout = layouts[type.index];
    layout.is_frame = role_of(type) == Role::frame;
    const bool plain = options.shape == JsonShape::plain;
    if (plain && (role_of(type) != Role::java_class || type.field("name") != nullptr)) layout.role = role_of(type);
    for (const Field& field : type.fields) layout.labels.push_back(quoted_between(",", field.name, ":"));
    if (layout.is_frame) {
      layout.frame_fields = {type.field("method"), type.field("lineNumber"), type.field("bytecodeIndex"),
                             type.field("type")};
      layout.usual_frame =
          layout.role == Role::frame && !type.simple &&
          std::equal(type.fields.begin(), type.fields.end(), layout.frame_fields.begin(), layout.frame_fields.end(),
                     [](const Field& field, const Field* wanted) { return &field == wanted && field.is_varint; }) &&
          type.fields.front().pooled;
    }
    if (type.is_event) {
      layout.event_opening = quoted_between(R"({"type":)", plain ? type.modern_name : type.name, R"(,"values":)");
      layout.event_fields = event_fields(type, options.fields);
    }
  }
  return layouts;
}

}  // namespace jfr
