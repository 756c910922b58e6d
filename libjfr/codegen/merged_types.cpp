#include "libjfr/codegen/merged_types.hpp"

#include <algorithm>

#include "libjfr/model/field_form.hpp"

namespace jfr::codegen {
namespace {

using Kind = MemberType::Kind;

Kind kind_of(const FieldForm& form) {
  if (form.time_kind != TimeKind::none) return form.time_kind == TimeKind::timestamp ? Kind::timestamp : Kind::timespan;
  switch (form.type->kind) {
    case TypeKind::boolean: return Kind::boolean;
    case TypeKind::character: return Kind::character;
    case TypeKind::string: return Kind::text;
    case TypeKind::structure: return Kind::structure;
    default: return form.is_real ? Kind::real : Kind::integer;
  }
}

std::string label_of(const Annotated& annotated) { return std::string(annotated.annotation_value("jdk.jfr.Label")); }

}  // namespace

MemberType MemberType::of(const Field& field) {
  MemberType type;
  const Field* innermost = &field;
  FieldForm form = FieldForm::of(field);
  for (; form.array != nullptr; form = FieldForm::of(*innermost, true)) {
    innermost = form.array;
    ++type.array_depth;
  }
  type.kind = kind_of(form);
  type.bytes = form.bytes;
  type.is_unsigned = innermost->is_unsigned;
  if (type.kind == Kind::structure) type.struct_name = form.type->modern_name;
  return type;
}

void MemberType::widen_for(const MemberType& other) {
  if (kind != other.kind || array_depth != other.array_depth || struct_name != other.struct_name) {
    *this = {};
    return;
  }
  bytes = is_unsigned == other.is_unsigned ? std::max(bytes, other.bytes) : sizeof(std::int64_t);
  is_unsigned = is_unsigned && other.is_unsigned;
}

void MergedTypes::add(const Metadata& metadata, const EventSelector& selector) {
  for (const Type& type : metadata.types()) {
    if (type.kind != TypeKind::structure || type.simple) continue;
    merge(type).selected |= type.is_event && selector.may_keep(type);
  }
}

MergedTypes::Entry& MergedTypes::merge(const Type& type) {
  const auto [place, is_new] = entries_.try_emplace(type.modern_name);
  Entry& entry = place->second;
  if (entry.label.empty()) entry.label = label_of(type);

  // Of two fields with one name, a binding finds the first.
  std::map<std::string_view, const Field*> unmerged;
  for (const Field& field : type.fields) unmerged.emplace(field.name, &field);
  for (Member& member : entry.members) {
    if (const auto field = unmerged.extract(member.field_name)) {
      member.type.widen_for(MemberType::of(*field.mapped()));
    } else {
      member.sometimes_absent = true;
    }
  }
  for (const Field& field : type.fields) {
    if (unmerged.erase(field.name) == 0) continue;
    entry.members.push_back({std::string(field.name), label_of(field), MemberType::of(field), !is_new});
  }
  return entry;
}

}  // namespace jfr::codegen
