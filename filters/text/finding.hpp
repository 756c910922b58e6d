#pragma once

#include <vector>

#include "filters/text/characters.hpp"
#include "filters/text/rules.hpp"

namespace jfr::filters {

// Whether a value that was found in one place is sought in all others.
enum class Spread : std::uint8_t {
  no,
  unless_ordinary,
  even_if_short,  // The name of the account or the machine.
};

// A part of a text that a rule wants replaced.
struct Finding {
  Span span;
  RuleIndex rule = 0;
  Subject subject = Subject::secret;
  Spread spread = Spread::unless_ordinary;
  bool by_looks = false;       // Then a mask or a pseudonym in it may be all that made it look secret.
  std::uint8_t decodings = 0;  // The layers of escapes behind which it was found.
};

using Findings = std::vector<Finding>;

}  // namespace jfr::filters
