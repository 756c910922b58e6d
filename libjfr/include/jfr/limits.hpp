#pragma once

#include <cstddef>

// What the decoder refuses. All are far above what real recordings hold.
namespace jfr::limits {

// One metadata record, and the text that its elements refer to.
inline constexpr std::size_t metadata_bytes = std::size_t{64} << 20;
inline constexpr std::size_t metadata_elements = 1'000'000;

// Metadata elements within elements, and structs or arrays stored within each other.
inline constexpr std::size_t nesting = 64;

// The fields of all types together, counting those of a struct wherever it is stored inline.
inline constexpr std::size_t inline_fields = 1'000'000;

// Values within values when constants are expanded into text, and the text of one event.
inline constexpr std::size_t rendered_depth = 1000;
inline constexpr std::size_t rendered_bytes = std::size_t{512} << 20;

}  // namespace jfr::limits
