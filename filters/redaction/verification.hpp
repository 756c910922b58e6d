#pragma once

#include "filters/redaction/compiled_policy.hpp"

namespace jfr::filters {

// The last line of defence. Searches encoded records, as bytes, for every secret that was to go everywhere, and throws
// if one is in a text. A hit in code, in numbers or across two fields is none.
void verify_records(Bytes records, const Chunk& chunk, const CompiledPolicy& policy, const KnownValues& known,
                    TextRedactor& texts);

}  // namespace jfr::filters
