#pragma once

#include "jfr/error.hpp"

namespace jfr {

// A sound chunk describes more than can be written out. The pipeline adds the place, but does not call it damage.
class ExpansionLimit : public DecodeError {
 public:
  using DecodeError::DecodeError;
};

[[noreturn, gnu::cold]] inline void refuse_deep_event(const std::uint8_t* event) {
  throw ExpansionLimit(event, "an event's constants nest beyond the limit of 1,000 levels");
}

[[noreturn, gnu::cold]] inline void refuse_long_event(const std::uint8_t* event) {
  throw ExpansionLimit(event, "an event expands beyond the limit of 512 MiB of text");
}

}  // namespace jfr
