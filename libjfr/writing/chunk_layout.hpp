#pragma once

#include "jfr/detail/chunk.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// We lay a chunk out as header, events, one checkpoint, metadata: the order that every reader accepts. This is its
// header, with the version and the clock of `original`.
ChunkHeader laid_out(const ChunkHeader& original, std::uint64_t event_bytes, std::uint64_t checkpoint_bytes,
                     std::uint64_t metadata_bytes);

// JDK 17 and later carry types and constants over from one chunk to the next. That is harmless only where the next
// chunk takes up the same JVM's recording where it left off.
bool continues(const ChunkHeader& previous, const Metadata& previous_types, const ChunkHeader& next,
               const Metadata& next_types);

// Whether one JVM or profiler wrote both chunks, though perhaps with a pause between them.
bool same_writer(const ChunkHeader& previous, const Metadata& previous_types, const ChunkHeader& next,
                 const Metadata& next_types);

// A JVM's event types declare their settings, and it writes their values into every chunk. A profiler that runs inside
// it, such as async-profiler, does neither.
bool is_from_jvm(const Metadata& metadata);

// The metadata of a separator: the value types of the chunk after it, which some readers insist on, and no events.
Buffer separator_metadata(Bytes next_body);

}  // namespace jfr
