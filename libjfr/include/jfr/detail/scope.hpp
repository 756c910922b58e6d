#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jfr/chunk.hpp"
#include "jfr/stored_string.hpp"

namespace jfr::detail {

// What one thread's views refer to: their chunk, and the text that had to be converted since the event began.
class Scope {
 public:
  const Chunk& chunk() const { return *chunk_; }
  void enter(const Chunk& chunk) { chunk_ = &chunk; }

  // Valid UTF-8, which lives until next_event().
  std::string_view text(const StoredString& string);
  void next_event() {
    used_ = 0;
    depth = 0;
  }

  std::size_t depth = 0;  // Of vectors that are being filled within each other.

 private:
  const Chunk* chunk_ = nullptr;
  std::vector<std::unique_ptr<std::string>> texts_;
  std::size_t used_ = 0;
};

}  // namespace jfr::detail
