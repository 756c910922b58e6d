#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libjfr/reading/chunk_source.hpp"

namespace jfr {

struct SalvagedChunk {
  RawChunk copy;
  std::vector<Bytes> lost;  // Parts of the original.
};

// A sound copy of a chunk, without its damaged records. Throws DamagedRecording if its types or constants are damaged.
SalvagedChunk salvage_records(const RawChunk& damaged);

// Decides which of the places that look like chunks in one damaged file really are.
class SalvageInspector {
 public:
  // `following` is what comes after the candidate, as far as a header's length. Returns a note if the candidate needs
  // salvage_records(). Throws DamagedRecording if it is past that, and Error once false ones have cost far more work
  // than the file's size explains.
  std::optional<std::string> inspect(const RawChunk& candidate, Bytes following);

 private:
  std::uint64_t inspected_bytes_ = 0;
};

}  // namespace jfr
