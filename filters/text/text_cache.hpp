#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "libjfr/encoding/text_hash.hpp"

namespace jfr::filters {

// What one thread has worked out for the same text in the same context. A text gets a slot when it comes a second
// time, so that millions of distinct ones do not push out those that repeat.
template <class Result>
class TextCache {
 public:
  // `compute(Result&)` overwrites an earlier result. The reference lasts until the next call.
  template <class Compute>
  Result& get(std::string_view text, std::uint64_t context, Compute compute) {
    const std::uint64_t hash = TextHash{}(text) + context * 0x9e3779b97f4a7c15;
    Slot& slot = slots_[hash % slot_count];
    if (slot.hash == hash && slot.entry->context == context && slot.entry->text == text) return slot.entry->result;
    if (std::exchange(slot.last_missed, hash) != hash || text.size() > longest_text) {
      compute(passing_);
      return passing_;
    }
    if (!slot.entry) slot.entry = std::make_unique<Entry>();
    slot.hash.reset();  // In case `compute` throws.
    compute(slot.entry->result);
    slot.entry->text = text;
    slot.entry->context = context;
    slot.hash = hash;
    return slot.entry->result;
  }

 private:
  static constexpr std::size_t slot_count = 4096;
  static constexpr std::size_t longest_text = 1024;

  struct Entry {
    std::string text;
    std::uint64_t context = 0;
    Result result{};
  };
  struct Slot {
    std::optional<std::uint64_t> hash;
    std::uint64_t last_missed = 0;
    std::unique_ptr<Entry> entry;
  };

  std::vector<Slot> slots_{slot_count};
  Result passing_{};
};

}  // namespace jfr::filters
