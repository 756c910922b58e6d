#pragma once

#include "jfr/detail/record.hpp"
#include "jfr/metadata.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr {

// The fields of a checkpoint record that precede its pools.
struct CheckpointHeader {
  // In place of a duration, this marks the checkpoint of a separator chunk. A stored format: it never changes.
  static constexpr std::uint64_t separator_mark = 0x5345'5041;

  explicit CheckpointHeader(const Record& record) {
    Cursor cursor(record.payload());
    cursor.skip_varint();
    duration = cursor.varint();
    delta = cursor.varint();
    cursor.byte();
    pool_count = cursor.varint();
    pools = cursor.rest();
  }

  std::uint64_t duration;
  std::uint64_t delta;  // From this record to the next on the chain, wrapping; 0 ends it.
  std::uint64_t pool_count;
  Bytes pools;
};

// Calls `visit(type, key, value_bytes)` for each entry of a checkpoint record.
template <class Visit>
void for_each_constant(const Record& checkpoint, const Metadata& metadata, Visit visit) {
  const CheckpointHeader header(checkpoint);
  Cursor cursor(header.pools);
  SkipEverything skip;
  for (std::uint64_t pool = 0; pool < header.pool_count; ++pool) {
    const std::uint8_t* start = cursor.at();
    std::uint64_t type_id = cursor.varint();
    // Mission Control's writer can leave stray zeros here.
    while (type_id == 0 && cursor.remaining() > 0 && metadata.type(0) == nullptr) type_id = cursor.varint();
    const Type* type = metadata.type(type_id);
    if (type == nullptr) throw_decode_error(start, "a constant pool has an undeclared type");
    for (std::uint64_t count = cursor.count(); count > 0; --count) {
      const std::uint64_t key = cursor.varint();
      const std::uint8_t* value = cursor.at();
      if (type->plan.only_varints) {
        cursor.skip_varints(type->plan.varint_count);
      } else {
        walk(type->plan, cursor, skip);
      }
      visit(*type, key, Bytes(value, cursor.at()));
    }
  }
  if (cursor.remaining() > 0) throw_decode_error(cursor.at(), "a checkpoint is longer than its constants");
}

}  // namespace jfr
