#pragma once

#include <cstdint>
#include <span>

#include "jfr/bytes.hpp"

namespace jfr {

// Where results go, from one thread at a time. A file appears at commit(); without that call, nothing does.
class Output {
 public:
  virtual ~Output() = default;

  virtual void write(std::span<const Bytes> pieces) = 0;
  void write(Bytes bytes) { write(std::span<const Bytes>(&bytes, 1)); }

  // Whether written bytes can be replaced: true of a plain file, but not of a pipe or of compressed output.
  virtual bool can_patch() const = 0;
  virtual void patch(std::uint64_t offset, Bytes bytes) = 0;

  virtual void commit() = 0;
};

}  // namespace jfr
