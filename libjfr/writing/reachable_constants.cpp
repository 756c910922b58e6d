#include "libjfr/writing/reachable_constants.hpp"

#include <algorithm>
#include <bit>

#include "libjfr/encoding/encode.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr {
namespace {

// Real chunks have a handful. Past this many, the memory is not worth it.
constexpr std::size_t most_undefined = 100'000;

// async-profiler's converter tells its own recordings by a frame type, and looks thread states up by name.
bool stays_whole(const Type& type) {
  return type.modern_name == "jdk.types.FrameType" || type.modern_name == "jdk.types.ThreadState";
}

}  // namespace

ReachableConstants::Marker::Marker(ReachableConstants& constants) : constants_(constants) {
  const int bits = std::min(static_cast<int>(std::bit_width(constants.marks_.size())) + 4, most_recent_bits);
  recent_shift_ = 64 - bits;
  std::fill_n(recent_.begin(), 1 << bits, Recent{});
}

void ReachableConstants::Marker::look_up(const Type& type, std::uint64_t key) {
  const Constant* constant = constants_.chunk_.find_constant(type, key);
  if (constant == nullptr && key != 0) [[unlikely]] {
    const std::lock_guard lock(constants_.undefined_mutex_);
    constants_.undefined_.emplace(type.id, key);
    if (constants_.undefined_.size() > most_undefined)
      constants_.undefined_.erase(std::prev(constants_.undefined_.end()));
  }
  if (constant == nullptr || constants_.marked(*constant)) return;
  constants_.mark(*constant);
  if (newly_marked_ != nullptr) newly_marked_->push_back({&type, constant});
}

Bytes ReachableConstants::value_of(const Constant& constant) const {
  const auto found = edited_.find(constant.id);
  return found == edited_.end() ? constant.value()
                                : edited_values_.bytes().subspan(found->second.first, found->second.second);
}

void ReachableConstants::follow(const Edit& edit) {
  std::vector<Marker::Found> queue;
  for (const Type& type : chunk_.metadata().types()) {
    const bool whole = stays_whole(type);
    for (const Constant& constant : chunk_.constants(type)) {
      if (whole && chunk_.find_constant(type, constant.key) == &constant) mark(constant);
      if (marked(constant)) queue.push_back({&type, &constant});
    }
  }
  Marker marker(*this);
  marker.newly_marked_ = &queue;
  Edits edits;
  // The queue grows during the loop.
  for (std::size_t next = 0; next != queue.size();) {
    const auto [type, constant] = queue[next++];
    if (left_out_.contains(constant->id)) continue;
    if (edit) edit(*type, *constant, edits);
    if (!edits.empty()) {
      const std::size_t begin = edited_values_.size();
      edits.apply(constant->value(), edited_values_);
      edited_[constant->id] = {begin, edited_values_.size() - begin};
    }
    walk(*type, value_of(*constant), marker);
  }
  for (const std::uint32_t id : left_out_) marks_[id].store(false, std::memory_order_relaxed);
}

template <class Visit>
void ReachableConstants::for_each_entry(const Type& type, const std::vector<AddedConstant>& added, Visit visit) const {
  for (const Constant& constant : chunk_.constants(type)) {
    if (marked(constant)) visit(constant.key, value_of(constant));
  }
  for (const AddedConstant& constant : added) {
    if (constant.type == &type) visit(constant.key, as_bytes(constant.value));
  }
}

Buffer ReachableConstants::encode(const std::vector<AddedConstant>& added) const {
  std::vector<std::pair<const Type*, std::size_t>> pools;
  std::size_t pool_bytes = 0;
  for (const Type& type : chunk_.metadata().types()) {
    std::size_t count = 0;
    for_each_entry(type, added, [&](std::uint64_t key, Bytes value) {
      ++count;
      pool_bytes += varint_size(key) + value.size();
    });
    if (count == 0) continue;  // The JDK fails on an empty pool.
    pools.emplace_back(&type, count);
    pool_bytes += varint_size(type.id) + varint_size(count);
  }

  Buffer record;
  put_checkpoint_header(record, chunk_.header().start_ticks, 0, pools.size(), pool_bytes);
  record.reserve(pool_bytes + max_varint_size);
  for (const auto& [type, count] : pools) {
    put_varint(record, type->id);
    put_varint(record, count);
    for_each_entry(*type, added, [&](std::uint64_t key, Bytes value) {
      put_varint(record, key);
      record.append(value);
    });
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
