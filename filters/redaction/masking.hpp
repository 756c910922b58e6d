#pragma once

#include "jfr/value.hpp"
#include "libjfr/writing/edits.hpp"

// What masking makes of a value that is no text. `stored` is the bytes that it takes in its owner.
namespace jfr::filters {

void store_number(std::uint64_t number, Bytes stored, Edits& edits);

// A reference into `pool` becomes a key without an entry, which reads as null.
void store_null(const Chunk& chunk, const Type& pool, Bytes stored, Edits& edits);

// A number becomes 0, a boolean false, and an array empty.
void store_zero(const Value& value, Bytes stored, Edits& edits);

}  // namespace jfr::filters
