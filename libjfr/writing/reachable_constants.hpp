#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "jfr/detail/chunk.hpp"
#include "libjfr/writing/editor.hpp"

namespace jfr {

// The constants of one chunk that its output needs. Slices mark those that their events name; one step then follows
// the references between constants and encodes all that it reached.
class ReachableConstants {
 public:
  // A visitor for walk(), for one thread.
  class Marker {
   public:
    explicit Marker(ReachableConstants& constants);

    void key(const Field& field, std::uint64_t key) { mark(field.type, key); }
    void stored_key(const Field& field, Bytes varint) {
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, varint.data(), sizeof bytes);
      if (varint.size() > sizeof bytes || is_new(&field, bytes & ~std::uint64_t{0} >> (64 - 8 * varint.size())))
          [[unlikely]]
        look_up(*field.type, Cursor(varint).varint());
    }
    void string(const Field* /*field*/, const StoredString& string, Bytes /*stored*/) {
      if (string.encoding == StringEncoding::pooled) mark(constants_.chunk_.metadata().string_type(), string.key);
    }

   private:
    friend ReachableConstants;
    static constexpr int most_recent_bits = 13;

    void mark(const Type* type, std::uint64_t key) {
      if (is_new(type, key)) [[unlikely]]
        look_up(*type, key);
    }
    // Most keys were seen a moment ago, and this table answers for them at a fraction of a look-up's cost.
    bool is_new(const void* owner, std::uint64_t key) {
      Recent& recent =
          recent_[(key + (reinterpret_cast<std::uintptr_t>(owner) << 20)) * 0x9e3779b97f4a7c15 >> recent_shift_];
      if (recent.key == key && recent.owner == owner) [[likely]]
        return false;
      recent = {owner, key};
      return true;
    }
    void look_up(const Type& type, std::uint64_t key);

    struct Recent {
      const void* owner;  // The type of a key, or the field of an undecoded one.
      std::uint64_t key;
    };
    struct Found {
      const Type* type;
      const Constant* constant;
    };

    ReachableConstants& constants_;
    std::uint64_t recent_shift_;
    std::array<Recent, 1 << most_recent_bits> recent_;  // A small chunk clears and uses only its start.
    std::vector<Found>* newly_marked_ = nullptr;
  };

  explicit ReachableConstants(const Chunk& chunk) : chunk_(chunk), marks_(chunk.constant_count()) {}

  void mark(const Constant& constant) { marks_[constant.id].store(true, std::memory_order_relaxed); }
  // Before follow(): the output has this constant already, so neither it nor what only it reaches is needed.
  void leave_out(const Constant& constant) { left_out_.insert(constant.id); }

  // After all marking: marks the pools that stay whole, and what the marked constants reach. `edit` is shown each,
  // before its references are followed.
  using Edit = std::function<void(const Type& type, const Constant& constant, Edits& edits)>;
  void follow(const Edit& edit = nullptr);
  bool marked(const Constant& constant) const { return marks_[constant.id].load(std::memory_order_relaxed); }

  // The type ids and keys that are referred to and have no entry, after follow(). Key 0 is how writers say null.
  const std::set<std::pair<std::uint64_t, std::uint64_t>>& undefined() const { return undefined_; }

  // One checkpoint record, after follow().
  Buffer encode(const std::vector<AddedConstant>& added) const;

 private:
  Bytes value_of(const Constant& constant) const;
  template <class Visit>
  void for_each_entry(const Type& type, const std::vector<AddedConstant>& added, Visit visit) const;

  const Chunk& chunk_;
  std::vector<std::atomic<bool>> marks_;
  std::set<std::uint32_t> left_out_;
  std::mutex undefined_mutex_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> undefined_;
  Buffer edited_values_;
  std::unordered_map<std::uint32_t, std::pair<std::size_t, std::size_t>> edited_;  // Offset and size, by constant id.
};

// The start of a checkpoint record that ends its chain, up to its pools.
void put_checkpoint_header(Buffer& out, std::int64_t start_ticks, std::uint64_t duration, std::uint64_t pool_count,
                           std::uint64_t pool_bytes);

}  // namespace jfr
