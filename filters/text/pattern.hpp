#pragma once

#include <memory>
#include <mutex>

#include "filters/text/finding.hpp"

namespace re2 {
class RE2;
}

namespace jfr::filters {

// A rule's regular expression. It is compiled on first use, because most runs never see its hints.
class Pattern {
 public:
  Pattern(const PatternRule& source, const Rule& rule);
  ~Pattern();

  // Throws if the expression is not valid.
  void check() const { compiled(); }

  // Finds each match's groups, or the whole match if the expression has none.
  void find(std::string_view text, Findings& findings) const;

 private:
  const re2::RE2& compiled() const;

  const PatternRule& source_;
  const Rule& rule_;
  mutable std::once_flag once_;
  mutable std::unique_ptr<re2::RE2> compiled_;
};

}  // namespace jfr::filters
