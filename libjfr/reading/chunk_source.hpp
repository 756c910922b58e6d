#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "jfr/bytes.hpp"
#include "jfr/detail/chunk_header.hpp"
#include "jfr/error.hpp"

namespace jfr {

class Buffer;

// One chunk's bytes, cut out of a recording but not yet looked into.
struct RawChunk {
  // A copy, because a running JVM rewrites the one in `bytes`. For format 0.9, only the version and size are set.
  ChunkHeader header;
  Bytes bytes;                        // `header.size` of them, then `read_padding` readable ones.
  std::shared_ptr<const void> owner;  // Keeps `bytes` alive, and gives the memory back when released.
  Location location;
  bool made_here = false;  // A copy that we laid out. No writer's mistake is left in it.
  // For format 0.9, if set: where an earlier reading left the translation, or else where this one is to leave it.
  std::shared_ptr<const Buffer>* translation = nullptr;
};

// Is shown what salvage leaves out, as Pass::lost() is.
using LostBytes = std::function<void(Bytes)>;

// One reading of a recording, from its first chunk to its last.
class ChunkSource {
 public:
  virtual ~ChunkSource() = default;

  // Called from one thread at a time. Throws if there is no chunk at all.
  virtual std::optional<RawChunk> next() = 0;

  // Throws if the bytes handed out so far cannot be trusted, because a file shrank or was rewritten. Safe beside
  // next().
  virtual void check_intact() const = 0;
  // The same for the latest chunk alone, at a cost that does not grow with a repository. next() starts with it.
  virtual void check_latest() const = 0;
};

}  // namespace jfr
