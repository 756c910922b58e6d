#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/legacy/schema.hpp"

namespace jfr::legacy {

struct NewType {
  std::uint64_t id = 0;
  std::string_view name;
  Element element;
};

// Builds the metadata of a translated chunk. References to types stay valid.
class Declarations {
 public:
  explicit Declarations(const Schema& schema);

  // A name that is taken gets a number after it.
  NewType& add_type(const std::string& name, std::string_view label = {});
  NewType& add_event(const EventType& old);
  NewType& primitive(const std::string& name);

  // The result is valid until the owner gets another field.
  Element& add_field(NewType& owner, std::string_view name, const NewType& type, std::string_view label);
  Element& add_key(NewType& owner, std::string_view name, const NewType& type, std::string_view label);
  void set(Element& element, std::string_view attribute, std::string_view value);

  // Adds nothing for empty text.
  void describe(Element& element, const std::string& annotation, std::string_view text);
  void mark(Element& element, const std::string& annotation);
  void mark_relation(Element& field, std::string_view uri);
  void set_unit(Element& field, Unit unit);

  // The body of the metadata record.
  Buffer encode();

 private:
  NewType& add_class(std::uint64_t id, std::string_view name);
  // Declares the annotation's type at its first use, with `meta` on it, and with a `value` if `values` has any.
  void annotate(Element& element, const std::string& name, std::span<const std::string_view> values,
                const std::string& meta = {});

  const Schema& schema_;
  ElementTree tree_;
  std::size_t text_bytes_ = 0;
  std::uint64_t next_id_;
  std::deque<NewType> types_;
  std::map<std::string, NewType*> shared_;  // Primitives and annotations.
  std::map<std::string, int> uses_of_name_;
};

}  // namespace jfr::legacy
