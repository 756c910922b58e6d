#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/jfrpath/term.hpp"

namespace jfr::jfrpath {

// What --where and --around take: `PREDICATE`, which is about every event, or `TYPE[PREDICATE]`, which is about some.
class EventCondition {
 public:
  // By type index. A type that the condition is not about has no term.
  using Terms = std::vector<std::optional<Term>>;

  // Throws QueryError.
  explicit EventCondition(std::string_view text);

  // The types that the text names. None for a predicate.
  std::vector<std::string> type_globs() const;

  // `stackTrace[truncated]` reads both ways. It is a predicate if its first name is no type here, but a field.
  bool is_predicate(const Metadata& metadata) const;
  Terms bind(const Metadata& metadata, NameCheck& check) const;

  const Selector& selector() const { return *selector_; }

 private:
  std::optional<Selector> selector_;
  std::optional<Expression> predicate_;
};

}  // namespace jfr::jfrpath
