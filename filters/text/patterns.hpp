#pragma once

#include <memory>
#include <mutex>

#include "filters/text/detector.hpp"

namespace jfr::filters {

// The rules that are regular expressions. Each finds its matches' groups, or the whole match if it has none.
class Patterns {
 public:
  // Throws if an expression is not valid. Keeps a reference to `rules`.
  explicit Patterns(const RuleSet& rules);
  ~Patterns();

  // One for each expression, with the needs that RE2 derives from it.
  std::vector<Detector> detectors() const;
  // Finds what all of those would, in one pass over the text.
  void find_all(const Scan& scan) const;

 private:
  struct Compiled;
  struct Together;

  void find(std::size_t index, const Scan& scan) const;

  const RuleSet& rules_;
  std::vector<Compiled> compiled_;
  mutable std::once_flag once_;
  mutable std::unique_ptr<Together> together_;
};

}  // namespace jfr::filters
