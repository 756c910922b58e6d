#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "jfr/bytes.hpp"
#include "libjfr/io/file.hpp"

namespace jfr {

struct GuardedRange;

// Part of a file in memory, followed by `read_padding`. Touching a page that the file no longer has would raise
// SIGBUS. Here it reads as zeros instead, and sets `torn`.
class Mapping {
 public:
  Mapping(const File& file, std::uint64_t offset, std::size_t size, std::shared_ptr<std::atomic<bool>> torn);
  Mapping(const Mapping&) = delete;
  ~Mapping();

  Bytes bytes() const { return bytes_; }

 private:
  std::shared_ptr<std::atomic<bool>> torn_;
  Bytes pages_;
  Bytes bytes_;
  GuardedRange* guard_;
};

// Takes these bytes out of resident memory if they are part of a Mapping. They stay readable, from the page cache.
void release_pages(Bytes bytes);

}  // namespace jfr
