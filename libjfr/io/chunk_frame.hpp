#pragma once

#include <string>

#include "jfr/detail/chunk_header.hpp"
#include "libjfr/io/window.hpp"

namespace jfr {

// What the bytes at a window's position say about the chunk that should start there.
struct ChunkFrame {
  ChunkHeader header;
  std::string fault;       // Why it cannot be read; empty if all its bytes are in the window.
  bool unflushed = false;  // The fault is only that its writer has not yet flushed it.
};

bool starts_with_magic(Bytes bytes);

// Checks the header, and what it says against the bytes there are. Does not move the window.
ChunkFrame read_frame(Window& window);

// The first place from `from` on with a whole header that a writer could have made, finished or not; or npos.
std::size_t find_header(Bytes bytes, std::size_t from);

// Whether the header at `at` is one of the copies that HotSpot leaves inside the chunk `original` at each flush.
bool is_header_copy(Bytes bytes, std::size_t at, const ChunkHeader& original);

}  // namespace jfr
