#pragma once

#include <deque>

#include "filters/text/finding.hpp"
#include "filters/text/literal_set.hpp"
#include "jfr/bytes.hpp"

namespace jfr::filters {

// Values that must go wherever they appear: bare, or escaped for a URL, JSON or XML.
class SecretSet {
 public:
  SecretSet() = default;
  // The tag of each is its rule.
  explicit SecretSet(std::vector<LiteralSet::Literal> secrets);

  bool empty() const { return spellings_.empty(); }

  // `matches` is scratch space.
  void find(std::string_view text, Findings& findings, std::vector<LiteralSet::Match>& matches) const;

  // Searches a recording's bytes without decoding them, for every encoding that a string can have there.
  // They must have `read_padding`.
  void find_stored(Bytes bytes, std::vector<LiteralSet::Match>& matches) const;

 private:
  void find(std::string_view text, Findings& findings, std::vector<LiteralSet::Match>& matches, int decodings) const;

  LiteralSet spellings_;
  LiteralSet other_encodings_;  // Of those that are not ASCII.
};

}  // namespace jfr::filters
