#pragma once

#include <cstdint>
#include <iterator>

#include "jfr/detail/cursor.hpp"

namespace jfr {

// An event, a checkpoint or a metadata record. It lives as long as its chunk.
struct Record {
  static constexpr std::uint64_t metadata_id = 0;
  static constexpr std::uint64_t checkpoint_id = 1;

  const std::uint8_t* begin = nullptr;
  const std::uint8_t* payload_begin = nullptr;
  const std::uint8_t* end = nullptr;
  std::uint64_t type_id = 0;

  bool is_event() const { return type_id > checkpoint_id; }
  std::size_t size() const { return end - begin; }
  Bytes bytes() const { return {begin, end}; }
  Bytes payload() const { return {payload_begin, end}; }

  // The record that starts at `at` and must end by `limit`.
  [[gnu::always_inline]] static Record read(const std::uint8_t* at, const std::uint8_t* limit) {
    // Walking a chunk is one chain of dependent loads, so the usual one-byte size takes the shortest way.
    const std::uint64_t first = at[0];
    if (first - 3 <= 0x7f - 3 && first <= static_cast<std::uint64_t>(limit - at)) [[likely]] {
      const std::uint64_t low = at[1];
      const std::uint64_t high = at[2];
      if (low < 0x80) return {at, at + 2, at + first, low};
      if (high < 0x80) return {at, at + 3, at + first, (low & 0x7f) | high << 7};
    }
    Cursor cursor(at, limit);
    const std::uint64_t size = cursor.varint();
    const std::uint64_t type_id = cursor.varint();
    if (size > static_cast<std::uint64_t>(limit - at) || at + size < cursor.at()) [[unlikely]]
      throw_decode_error(at, "a record has a wrong size");
    return {at, cursor.at(), at + size, type_id};
  }
};

// The records that fill some bytes, for a range-based for loop.
class Records {
 public:
  class Iterator {
   public:
    Iterator(const std::uint8_t* at, const std::uint8_t* limit) : record_{.end = at}, limit_(limit) { ++*this; }

    const Record& operator*() const { return record_; }
    bool operator==(std::default_sentinel_t /*end*/) const { return record_.begin == limit_; }
    [[gnu::always_inline]] Iterator& operator++() {
      if (record_.end == limit_) [[unlikely]] {
        record_.begin = limit_;
      } else {
        __builtin_prefetch(record_.end + prefetch_distance);
        record_ = Record::read(record_.end, limit_);
      }
      return *this;
    }

   private:
    // The processor's own prefetcher stops at every page.
    static constexpr std::size_t prefetch_distance = 2048;

    Record record_;
    const std::uint8_t* limit_;
  };

  explicit Records(Bytes bytes) : bytes_(bytes) {}
  Iterator begin() const { return {bytes_.data(), bytes_.data() + bytes_.size()}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  Bytes bytes_;
};

}  // namespace jfr
