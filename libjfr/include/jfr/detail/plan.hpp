#pragma once

#include <cstdint>
#include <vector>

namespace jfr {

struct Field;

// How to get past a value, flattened: inline structs are spliced in, and plain integers merge into runs.
struct Plan {
  struct Step {
    enum class Then : std::uint8_t { nothing, bytes, key, string, array };
    std::uint32_t varints = 0;  // Skipped first.
    Then then = Then::nothing;
    std::uint32_t bytes = 0;
    const Field* field = nullptr;  // Of a key, string or array; null for a bare string, as in the string pool.
  };

  std::vector<Step> steps;
  bool only_varints = true;        // Integers and keys, and nothing else.
  std::uint32_t varint_count = 0;  // How many, if so.
  bool may_hold_strings = false;   // Inline, that is: not behind a key.
};

}  // namespace jfr
