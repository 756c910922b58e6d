#include "libjfr/writing/reachable_constants.hpp"

#include <absl/container/flat_hash_map.h>

#include "libjfr/encoding/encode.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr {

// The new values of the constants that the editor changed.
struct ReachableConstants::Edited {
  Buffer bytes;
  absl::flat_hash_map<std::uint32_t, std::pair<std::size_t, std::size_t>> ranges;

  Bytes value_of(const Constant& constant) const {
    const auto found = ranges.empty() ? ranges.end() : ranges.find(constant.id);
    return found == ranges.end() ? constant.value() : bytes.bytes().subspan(found->second.first, found->second.second);
  }
};

void ReachableConstants::Marker::look_up(const Type& type, std::uint64_t key) {
  const Constant* constant = constants_.chunk_.find_constant(type, key);
  if (constant == nullptr || constants_.marked(*constant)) return;
  constants_.marks_[constant->id].store(true, std::memory_order_relaxed);
  if (newly_marked_ != nullptr) newly_marked_->push_back({&type, constant});
}

void ReachableConstants::follow_references(RecordEditor* editor, const std::vector<bool>& edited, Edited& results) {
  std::vector<Marker::Found> queue;
  for (const Type& type : chunk_.metadata().types()) {
    for (const Constant& constant : chunk_.constants(type)) {
      if (marked(constant)) queue.push_back({&type, &constant});
    }
  }
  Marker marker(*this);
  marker.newly_marked_ = &queue;
  Edits edits;
  // The queue grows during the loop.
  for (std::size_t next = 0; next != queue.size();) {
    const auto [type, constant] = queue[next++];
    if (editor != nullptr && edited[type->index]) editor->edit_constant(*type, *constant, edits);
    if (!edits.empty()) {
      const std::size_t begin = results.bytes.size();
      edits.apply(constant->value(), results.bytes);
      results.ranges[constant->id] = {begin, results.bytes.size() - begin};
    }
    walk(*type, results.value_of(*constant), marker);
  }
}

void ReachableConstants::follow() {
  Edited none;
  follow_references(nullptr, {}, none);
}

Buffer ReachableConstants::encode(RecordEditor* editor, const std::vector<bool>& edited) {
  Edited results;
  follow_references(editor, edited, results);

  // The JDK fails on an empty pool.
  std::vector<std::pair<const Type*, std::size_t>> pools;
  std::size_t pool_bytes = 0;
  for (const Type& type : chunk_.metadata().types()) {
    std::size_t count = 0;
    for (const Constant& constant : chunk_.constants(type)) {
      if (!marked(constant)) continue;
      ++count;
      pool_bytes += varint_size(constant.key) + results.value_of(constant).size();
    }
    if (count == 0) continue;
    pools.emplace_back(&type, count);
    pool_bytes += varint_size(type.id) + varint_size(count);
  }

  Buffer record;
  put_checkpoint_header(record, chunk_.header().start_ticks, 0, pools.size(), pool_bytes);
  record.reserve(pool_bytes + max_varint_size);
  for (const auto& [type, count] : pools) {
    put_varint(record, type->id);
    put_varint(record, count);
    for (const Constant& constant : chunk_.constants(*type)) {
      if (!marked(constant)) continue;
      put_varint(record, constant.key);
      record.append(results.value_of(constant));
    }
  }
  return record;
}

void put_checkpoint_header(Buffer& out, std::int64_t start_ticks, std::uint64_t duration, std::uint64_t pool_count,
                           std::uint64_t pool_bytes) {
  constexpr char ends_a_flush = 1;
  Buffer fields;
  put_varint(fields, start_ticks);
  put_varint(fields, duration);
  put_varint(fields, 0);
  fields.push_back(ends_a_flush);
  put_varint(fields, pool_count);
  put_record_header(out, Record::checkpoint_id, fields.size() + pool_bytes);
  out.append(fields.bytes());
}

}  // namespace jfr
