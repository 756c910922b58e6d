#pragma once

#include "jfr/bytes.hpp"

namespace jfr::filters {

// What one vector pass over a stored string says about the hosts and addresses that it may hold.
struct Outline {
  std::size_t separators_end = 0;  // After its last `.`, `:`, `@`, `%` or `>`, one of which every shape has.
  bool has_slash = false;
  bool ascii = true;
};

// The bytes must have `read_padding`.
Outline outline_of(Bytes stored);

}  // namespace jfr::filters
