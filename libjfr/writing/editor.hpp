#pragma once

#include <memory>
#include <string>
#include <vector>

#include "jfr/detail/chunk.hpp"
#include "libjfr/writing/edits.hpp"

namespace jfr {

// Changes one slice's events, or one chunk's constants, on one thread. It is shown only what will be written.
class RecordEditor {
 public:
  virtual ~RecordEditor() = default;

  // In file order. A Record, which cannot stay in registers, would stall the caller.
  virtual void edit_event(const Type& type, const std::uint8_t* record, Bytes payload, Edits& edits) = 0;
  // Once for each constant that edited events, and edited constants, still reach.
  virtual void edit_constant(const Type& type, const Constant& constant, Edits& edits) = 0;

  // Shown all that is about to be written, as runs of whole records: events, the checkpoint and the metadata. They
  // have `read_padding`, and decode with the original chunk's types. Throwing keeps them from being written.
  virtual void verify(Bytes /*records*/) {}
};

// A new pool entry, for a field that must change while others go on using its old one.
struct AddedConstant {
  const Type* type = nullptr;
  std::uint64_t key = 0;  // Unused in the chunk.
  std::string value;      // Encoded, and without references.
};

// Changes one chunk. Its functions are called from many threads at once.
class ChunkEditor {
 public:
  virtual ~ChunkEditor() = default;

  // Whether events or constants of this type are to be shown to a RecordEditor.
  virtual bool edits(const Type& type) const = 0;
  virtual std::unique_ptr<RecordEditor> open() = 0;

  // The result of encode_elements() on a changed tree; null to keep the metadata as it is.
  virtual std::shared_ptr<const Buffer> metadata_body() { return nullptr; }
  // Once, after all edits. Returns the constants that they need.
  virtual std::vector<AddedConstant> finish() { return {}; }
};

// Changes one recording's values.
class Editor {
 public:
  virtual ~Editor() = default;

  // For several chunks at once.
  virtual std::unique_ptr<ChunkEditor> bind(const Chunk& chunk) = 0;
  // After the last chunk, and before the output is committed: throwing from here leaves no file.
  virtual void check() const {}
};

}  // namespace jfr
