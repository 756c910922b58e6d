// The names, labels and annotations of types and fields.

#include <absl/container/flat_hash_map.h>

#include "filters/redaction/sealer.hpp"
#include "filters/text/value_shapes.hpp"
#include "jfr/type_names.hpp"

namespace jfr::filters {
namespace {

std::string_view attribute(const Element& element, std::string_view key) {
  const std::string_view* value = element.attribute(key);
  return value == nullptr ? std::string_view{} : *value;
}

// Readers look for these by name in every event type.
bool is_standard(const Element& member) {
  const std::string_view name = attribute(member, "name");
  if (member.name == "setting")
    return is_among(name, {"enabled", "threshold", "stacktrace", "period", "cutoff", "throttle", "level"});
  return name == "startTime" || name == "duration" || name == "eventThread" || name == "stackTrace";
}

}  // namespace

class Sealer::MetadataSealer {
 public:
  MetadataSealer(Sealer& sealer, ElementTree& tree) : sealer_(sealer), list_(sealer.list_), tree_(tree) {
    for (const Element& section : tree.root.children)
      for (const Element& type : section.children)
        if (type.name == "class") type_names_.try_emplace(attribute(type, "id"), attribute(type, "name"));
  }

  std::size_t run() {
    enter(tree_.root, Owner::jvm);
    return changed_;
  }

 private:
  enum class Owner : std::uint8_t { jvm, kept, hidden };

  Owner owner_of(std::string_view type_name) const {
    if (list_.seals() && list_.is_known_type(type_name)) return Owner::jvm;
    // Readers need the format's own types, whatever a glob says.
    const std::string modern = modern_type_name(type_name);
    const bool is_needed = modern.starts_with("jdk.") || modern.starts_with("java.lang.") ||
                           (!contains(modern, '.') && is_lower(char_at(modern, 0)));
    if (!list_.seals()) return !is_needed && sealer_.hides(type_name) ? Owner::hidden : Owner::kept;
    // A library's types are known by their package. One in the JDK's, with a word that is not listed, is renamed.
    return modern.starts_with("jdk.") || modern.starts_with("java.") || sealer_.hides(type_name) ? Owner::hidden
                                                                                                 : Owner::kept;
  }

  void enter(Element& element, Owner owner) {
    if (element.name == "class") owner = owner_of(attribute(element, "name"));
    if (owner == Owner::hidden && (element.name == "field" || element.name == "setting") && is_standard(element))
      owner = Owner::jvm;
    const bool is_annotation = element.name == "annotation";
    const auto annotation = is_annotation ? type_names_.find(attribute(element, "class")) : type_names_.end();
    for (auto& [key, value] : element.attributes) {
      if (!is_annotation || key == "class") {
        seal_attribute(element, key, value, owner);
        change(key, Content::constant);
      } else {
        seal_member(annotation == type_names_.end() ? "" : annotation->second, key, value, owner);
      }
    }
    for (Element& child : element.children) enter(child, owner);
    change(element.name, Content::constant);
  }

  void seal_attribute(const Element& element, std::string_view key, std::string_view& value, Owner owner) {
    if (key == "superType" || (key == "name" && element.name == "class")) return seal_type_name(value);
    if (key == "name") return seal_name(value, owner);
    if (is_among(key, {"id", "class", "dimension", "gmtoffset", "dst"}) && value.size() <= 20 && is_quantity(value))
      return;
    const bool is_usual =
        is_among(key, {"constantpool", "simpletype", "locale"}) || (key == "defaultValue" && owner != Owner::hidden);
    if (is_usual || (!value.empty() && is_number_or_switch(value)))
      change(value, Content::constant);
    else if (list_.seals() || owner == Owner::hidden)
      change(value, Content::text);
  }

  void seal_type_name(std::string_view& name) {
    if (owner_of(name) == Owner::hidden) rename(name);
  }

  // An annotation's members are named by its type's fields, and `value` is the one that Java gives by default.
  void seal_name(std::string_view& name, Owner owner) {
    if (owner == Owner::hidden && name != "value") rename(name);
    if (owner == Owner::jvm) change(name, Content::constant);
  }

  void seal_member(std::string_view annotation, std::string_view& key, std::string_view& value, Owner owner) {
    const std::size_t index = std::min(key.rfind('-'), key.size());
    std::string_view name = key.substr(0, index);
    std::string_view rest = key.substr(index);
    seal_name(name, owner_of(annotation));
    change(rest, Content::constant);
    if (name != key.substr(0, index) || rest != key.substr(index)) key = tree_.own(std::string(name).append(rest));

    if (annotation == "jdk.jfr.Name") return seal_type_name(value);
    if (owner == Owner::kept && owner_of(annotation) != Owner::hidden) return;
    const bool is_prose = is_among(annotation, {"jdk.jfr.label", "jdk.jfr.description", "jdk.jfr.category"}) ||
                          !annotation.starts_with("jdk.jfr.");
    if (owner == Owner::jvm || !is_prose) return change(value, Content::constant);
    // The JDK parses a member as its declared type, so a number, a switch and a character must stay one.
    if (is_among(value, {"true", "false"}) || (value.size() == 1 && !is_non_ascii(value[0]))) return;
    if (!value.empty() && all_are(value, [](char c) { return is_digit(c) || is_one_of(c, "-.E"); }) &&
        any_is(value, is_digit))
      return set(value, value.size() <= 5 ? value : "0");
    change(value, Content::text);
  }

  void rename(std::string_view& name) {
    sealer_.out_.clear();
    sealer_.append_renamed(name);
    set(name, sealer_.out_);
  }

  void change(std::string_view& text, Content content) {
    if (list_.seals() || content == Content::text) set(text, sealer_.seal(text, content, {}));
  }

  void set(std::string_view& text, std::string_view sealed) {
    if (sealed == text) return;
    text = tree_.own(std::string(sealed));
    ++changed_;
  }

  Sealer& sealer_;
  const SealList& list_;
  ElementTree& tree_;
  absl::flat_hash_map<std::string_view, std::string_view> type_names_;  // By id.
  std::size_t changed_ = 0;
};

std::size_t Sealer::seal_metadata(ElementTree& tree) { return MetadataSealer(*this, tree).run(); }

}  // namespace jfr::filters
