#pragma once

#include <string>

#include "jfr/chunk_header.hpp"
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

// Whether a header that a writer could have made starts here, finished or not. For searching among other bytes.
bool looks_like_header(Bytes bytes);

}  // namespace jfr
