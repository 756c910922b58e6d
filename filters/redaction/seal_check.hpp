#pragma once

#include "filters/redaction/compiled_policy.hpp"
#include "libjfr/encoding/element_tree.hpp"

namespace jfr::filters {

// What `audit` holds a sealed recording to: every text is a pseudonym, a mask, or on the list. It reads the list and
// nothing of the Sealer, and needs no key.
class SealCheck {
 public:
  explicit SealCheck(const CompiledPolicy& policy) : policy_(policy), list_(policy.seal) {}

  // `owner` is as for Sealer::seal().
  bool allows(std::string_view text, Content content, std::string_view owner) const;
  bool allows_number(const Value& number, Content content) const;
  // How many of its strings are not allowed.
  std::size_t count_faults(const Element& element, bool is_kept_code = false) const;

 private:
  bool is_opaque(std::string_view text) const;
  bool has_only_listed_words(std::string_view text) const;
  bool is_renamed_code(std::string_view name) const;
  bool is_kept_code(std::string_view name) const;
  bool allows_class(std::string_view name) const;
  bool allows_report_line(std::string_view line) const;

  const CompiledPolicy& policy_;
  const SealList& list_;
};

}  // namespace jfr::filters
