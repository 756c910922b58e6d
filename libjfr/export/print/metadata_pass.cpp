#include "libjfr/export/print/metadata_pass.hpp"

#include <algorithm>

#include "jfr/type_names.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

void put_member_value(Buffer& out, const Annotation& annotation, const Field& member) {
  const std::vector<std::string_view> values = annotation.values(member.name);
  if (values.size() != 1) out.push_back('{');
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index > 0) out.append(", ");
    member.type->kind == TypeKind::string ? put_json_string(out, values[index]) : put_visible(out, values[index]);
  }
  if (values.size() != 1) out.push_back('}');
}

void put_annotations(Buffer& out, const Annotated& annotated, std::string_view indent) {
  for (const Annotation& annotation : annotated.annotations) {
    out.append(indent);
    out.push_back('@');
    put_visible(out, simple_type_name(annotation.name));
    const std::span<const Field> members =
        annotation.type != nullptr ? annotation.type->fields : std::span<const Field>();
    std::string_view before = "(";
    for (const Field& member : members) {
      if (!member.array && annotation.values(member.name).empty()) continue;
      out.append(std::exchange(before, ", "));
      if (members.size() > 1 || member.name != "value") put_visible(out, std::string(member.name) + "=");
      put_member_value(out, annotation, member);
    }
    out.append(before == "(" ? "\n" : ")\n");
  }
}

// A simple type stands for its field.
std::string field_type(const Field& field) {
  const Field* stored = &field;
  while (!stored->array && stored->type->simple) stored = &stored->type->fields.front();
  return std::string(simple_type_name(stored->type->name)) + (stored->array ? "[]" : "");
}

std::string declaration_text(const Type& type) {
  Buffer out;
  if (simple_type_name(type.name) != type.name && type.annotation("jdk.jfr.Name") == nullptr) {
    out.append("@Name(");
    put_json_string(out, type.name);
    out.append(")\n");
  }
  put_annotations(out, type, "");
  out.append("class " + visible(simple_type_name(type.name)));
  if (!type.super_type.empty()) out.append(" extends " + visible(type.super_type));
  out.append(" {\n");
  for (const Field& field : type.fields) {
    if (field.index > 0) out.push_back('\n');
    put_annotations(out, field, "  ");
    out.append("  " + visible(field_type(field)) + " " + visible(field.name) + ";\n");
  }
  out.append("}\n\n");
  return std::string(out.text());
}

int kind_rank(const Type& type) {
  if (type.super_type.empty()) return 0;
  return type.is_event ? 3 : type.super_type == "jdk.jfr.SettingControl" ? 2 : 1;
}

}  // namespace

class MetadataPass::Task : public ChunkTask {
 public:
  Task(MetadataPass& pass, const Metadata& metadata, EventSelector selector)
      : pass_(pass), metadata_(metadata), selector_(std::move(selector)) {}

  SliceSize slice_size() const override { return SliceSize::whole_chunk(); }

  Delivery finish() override {
    const auto declarations = pass_.by_type_.get(metadata_, [&] {
      std::vector<Declaration> all;
      for (const Type& type : metadata_.types()) {
        const std::string_view package = type.name.substr(0, type.name.rfind('.') + 1);
        all.emplace_back(kind_rank(type), package, type.name, declaration_text(type));
      }
      return all;
    });
    return {[this, declarations] {
      for (const Type& type : metadata_.types()) {
        if (type.is_event ? selector_.may_keep(type) : !pass_.only_events_) {
          pass_.declarations_.insert((*declarations)[type.index]);
        }
      }
    }};
  }

 private:
  MetadataPass& pass_;
  const Metadata& metadata_;
  EventSelector selector_;
};

std::unique_ptr<ChunkTask> MetadataPass::read(const Chunk& chunk, EventSelector selector) {
  return std::make_unique<Task>(*this, chunk.metadata(), std::move(selector));
}

void MetadataPass::conclude() {
  Buffer text;
  for (const auto& [kind, package, name, declaration] : declarations_) text.append(declaration);
  const std::unique_ptr<Output> output = open_();
  output->write(text.bytes());
  output->commit();
}

}  // namespace jfr
