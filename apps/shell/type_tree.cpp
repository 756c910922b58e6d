#include "apps/shell/type_tree.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "filters/jfrpath/name_check.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

std::string declared_type(const Field& field) {
  std::string text = fmt::format("{}{}", field.type->name, field.array ? "[]" : "");
  if (field.time_kind != TimeKind::none) text += field.time_kind == TimeKind::timespan ? " (timespan)" : " (timestamp)";
  return visible(text);
}

// A type is opened once, where it first comes, because types refer to each other in rings.
void put_fields(std::string& out, const Type& type, std::size_t level, std::size_t depth,
                std::set<const Type*>& opened) {
  if (level > depth || type.simple || !opened.insert(&type).second) return;
  std::size_t names = 0;
  std::size_t types = 0;
  for (const Field& field : type.fields) {
    names = std::max(names, field.name.size());
    types = std::max(types, declared_type(field).size());
  }
  for (const Field& field : type.fields) {
    out += fmt::format("{:{}}{:{}}  {:{}}  {}", "", 2 * level, visible(field.name), names, declared_type(field), types,
                       visible(field.annotation_value("jdk.jfr.Label")));
    out.resize(out.find_last_not_of(' ') + 1);
    out += '\n';
    put_fields(out, *field.type, level + 1, depth, opened);
  }
}

void put_type(std::string& out, const Type& type, std::size_t depth) {
  out += visible(type.name);
  if (const std::string_view label = type.annotation_value("jdk.jfr.Label"); !label.empty())
    out += ": " + visible(label);
  if (!type.categories().empty()) out += visible(fmt::format(" [{}]", fmt::join(type.categories(), " / ")));
  out += '\n';
  if (const std::string_view text = type.annotation_value("jdk.jfr.Description"); !text.empty())
    out += visible(text) + '\n';
  if (type.simple) out += fmt::format("  {}  {}\n", visible(type.fields[0].name), declared_type(type.fields[0]));
  std::set<const Type*> opened;
  put_fields(out, type, 1, std::max<std::size_t>(depth, 1), opened);
  std::vector<std::string> settings;
  settings.reserve(type.settings.size());
  for (const Setting& setting : type.settings)
    settings.push_back(fmt::format("{}={}", setting.name, setting.default_value));
  if (!settings.empty()) out += visible(fmt::format("Settings: {}", fmt::join(settings, ", "))) + '\n';
}

}  // namespace

std::string type_trees(const jfrpath::Selector& selector, std::span<const std::shared_ptr<const Metadata>> metadata,
                       std::size_t depth) {
  jfrpath::NameCheck check;
  std::map<std::string_view, const Type*> types;
  for (const auto& declared : metadata) {
    for (const Type* type : selected_types(selector, *declared, check)) types.emplace(type->name, type);
  }
  check.verify();
  std::string text;
  for (const auto& [name, type] : types) {
    if (!text.empty()) text += '\n';
    put_type(text, *type, depth);
  }
  return text;
}

}  // namespace jfr::app
