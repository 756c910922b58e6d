#pragma once

#include <cstdint>
#include <map>

#include "jfr/metadata.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// For the whole of a file, JDK 17 and later build a pool's values after the first type that had the pool's id, and no
// separator makes them forget it. So where writers disagree about an id, the later type gets a new one. The id of a
// pooled type stands only in the metadata and before its pool: events need no change.
class PoolTypeIds {
 public:
  using Renumbering = std::map<std::uint64_t, std::uint64_t>;

  // For the next chunk of the file. Nearly always empty.
  Renumbering admit(const Metadata& metadata);

 private:
  std::map<std::uint64_t, std::uint64_t> shape_by_id_;
  std::map<std::uint64_t, std::uint64_t> new_id_by_shape_;
};

Buffer renumber_metadata(Bytes body, const PoolTypeIds::Renumbering& ids);
// `checkpoint` is one of ours, with one pool for each type.
Buffer renumber_checkpoint(Bytes checkpoint, const Metadata& metadata, const PoolTypeIds::Renumbering& ids);

}  // namespace jfr
