#pragma once

#include <cstdint>

#include "libjfr/reading/chunk_source.hpp"

namespace jfr {

// Decides which of the places that look like chunks in one damaged file really are.
class SalvageInspector {
 public:
  // `following` is what comes after the candidate, as far as a header's length. Throws DamagedRecording if the
  // candidate is unsound, and Error once false ones have cost far more work than the file's size explains.
  void inspect(const RawChunk& candidate, Bytes following);

 private:
  std::uint64_t inspected_bytes_ = 0;
};

}  // namespace jfr
