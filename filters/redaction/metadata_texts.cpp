#include "filters/redaction/metadata_texts.hpp"

#include <absl/strings/str_replace.h>

#include "jfr/error.hpp"
#include "jfr/type_names.hpp"

namespace jfr::filters {
namespace {

using Visit = absl::FunctionRef<void(std::string_view&, MetadataRole)>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_core_type(std::string_view declared) {
  const std::string name = modern_type_name(declared);
  return name.starts_with("java.lang.") || name.starts_with("jdk.types.") || name.starts_with("jdk.jfr.") ||
         is_one_of(name, {"boolean", "byte", "char", "short", "int", "long", "float", "double"});
}

class Walk {
 public:
  Walk(const Element& root, Visit visit) : visit_(visit) {
    for (const Element& section : root.children)
      for (const Element& type : section.children)
        if (attribute(type, "name") == "jdk.jfr.Name") name_annotation_ = attribute(type, "id");
  }

  void enter(Element& element, bool in_core_type) {
    const bool known =
        is_one_of(element.name, {"root", "metadata", "region", "class", "field", "setting", "annotation"});
    if (element.name == "class") in_core_type = is_core_type(attribute(element, "name"));
    const bool names_a_type = element.name == "annotation" && attribute(element, "class") == name_annotation_;
    for (auto& [key, value] : element.attributes) {
      const MetadataRole role = !known ? MetadataRole::text : role_of(element, key, value, in_core_type);
      visit_(value, role == MetadataRole::text && names_a_type ? MetadataRole::code : role);
      const bool member = element.name == "annotation" && key != "class" && !key.starts_with("value");
      visit_(key, !known ? MetadataRole::text : member ? MetadataRole::code : MetadataRole::vocabulary);
    }
    visit_(element.name, known ? MetadataRole::vocabulary : MetadataRole::text);
    for (Element& child : element.children) enter(child, in_core_type);
  }

 private:
  static std::string_view attribute(const Element& element, std::string_view key) {
    const std::string_view* value = element.attribute(key);
    return value == nullptr ? std::string_view{} : *value;
  }

  static MetadataRole role_of(const Element& element, std::string_view key, std::string_view value, bool in_core_type) {
    if (key == "class") return MetadataRole::number;
    if (element.name == "annotation") return MetadataRole::text;
    if (is_one_of(key, {"id", "dimension", "constantPool", "simpleType", "gmtOffset", "dst"}))
      return MetadataRole::number;
    if (key == "superType") return is_core_type(value) ? MetadataRole::vocabulary : MetadataRole::code;
    if (key == "name") return in_core_type ? MetadataRole::vocabulary : MetadataRole::code;
    return MetadataRole::text;
  }

  Visit visit_;
  std::string_view name_annotation_;
};

}  // namespace

void for_each_metadata_text(Element& root, Visit visit) { Walk(root, visit).enter(root, false); }

std::vector<RuleIndex> redact_elements(ElementTree& tree, TextRedactor& texts, TextRedactor::Replace replace) {
  std::vector<RuleIndex> applied;
  for_each_metadata_text(tree.root, [&](std::string_view& text, MetadataRole role) {
    if (role == MetadataRole::number) return;
    const TextRedactor::Result& redacted =
        texts.redact(text, {role == MetadataRole::text ? Reading::text : Reading::code}, replace);
    if (!redacted.changes()) return;
    if (role == MetadataRole::vocabulary)
      throw Error(
          "a listed secret is part of a name that every reader needs, such as java.lang.String; take it off the list");
    // The JDK insists that the names of types and fields are Java identifiers.
    text =
        tree.own(role == MetadataRole::code ? absl::StrReplaceAll(redacted.text, {{for_abseil(mask_text), "REDACTED"}})
                                            : redacted.text);
    applied.insert(applied.end(), redacted.applied.begin(), redacted.applied.end());
  });
  return applied;
}

}  // namespace jfr::filters
