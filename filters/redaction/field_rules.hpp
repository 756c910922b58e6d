#pragma once

#include <deque>

#include "filters/jfrpath/term.hpp"
#include "filters/redaction/compiled_policy.hpp"
#include "filters/selection/type_filter.hpp"

namespace jfr::filters {

// Throws unless the path names a field of events or of constants.
jfrpath::Selector parse_field_rule(const FieldRule& rule);

// A field rule for one type.
struct BoundRule {
  std::size_t index;  // Among the field rules.
  RuleIndex rule;
  PlaceIndex place;
  jfrpath::Term path;
  const Field* field;  // The last on the path; null if that selects a whole constant.
};

using BoundRules = std::vector<std::vector<BoundRule>>;  // By type index.

// Binds a policy's field rules to one recording's types, and notes the names that fit none. Thread-safe.
class FieldRules {
 public:
  explicit FieldRules(const CompiledPolicy& policy);

  std::shared_ptr<const BoundRules> bind(const Chunk& chunk);

  // After every chunk has been bound.
  void check() const;
  std::vector<std::string> warnings() const;

 private:
  struct State {
    jfrpath::NameCheck names;
    std::optional<TypeFilter> event_types;  // Judges a portable rule's undeclared types as the filters do.
    jfrpath::NameCheck constant_types;
  };

  void bind(std::size_t index, const Metadata& metadata, BoundRules& bound);

  const CompiledPolicy& policy_;
  std::deque<State> states_;
  MetadataMemo<BoundRules> bound_;
};

// Calls `visit(value, field)` for a selected value, or for each member or element that is stored inside it.
void for_each_leaf(const Value& value, const Field* field, absl::FunctionRef<void(const Value&, const Field*)> visit);

}  // namespace jfr::filters
