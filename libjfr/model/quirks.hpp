#pragma once

#include <cstdint>
#include <string_view>

// Mistakes that known writers make in recordings that are otherwise sound. Each is mended as the chunk is read, so
// every command sees the right values, and so does every reader of a copy. docs/format.md lists them for users.
namespace jfr::quirks {

// An event's field that is declared and never written. It is taken out of the declaration if the events show it absent.
struct UnwrittenField {
  std::string_view type;
  std::string_view field;
};

inline constexpr UnwrittenField unwritten_fields[] = {
    {"jdk.GarbageCollection", "eventThread"},  // GraalVM's native images for JDK 21 to 24: oracle/graal, pull 11570.
};

// A field of format 0.9 that counts in a larger unit than it declares. Under today's names.
struct ScaledField {
  std::string_view type;
  std::string_view field;
  std::uint64_t factor;
};

inline constexpr ScaledField legacy_scaled_fields[] = {
    {"jdk.CodeCacheStatistics", "unallocatedCapacity", 1024},  // JDK-8157024.
    {"jdk.CodeCacheFull", "unallocatedCapacity", 1024},
};

// A native image can finish a chunk that is a header and nothing else. Such a chunk is passed over.
constexpr bool is_header_only(std::uint64_t size, std::uint8_t state) { return size == 68 && state == 0; }

}  // namespace jfr::quirks
