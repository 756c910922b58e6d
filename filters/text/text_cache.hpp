#pragma once

#include <memory>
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
    if (slots_.empty()) slots_.resize(slot_count);
    Slot& slot = slots_[hash % slot_count];
    const auto tag = static_cast<std::uint32_t>(hash >> 32) | 1;
    if (slot.tag == tag && slot.entry->context == context && slot.entry->text == text) return slot.entry->result;
    if (std::exchange(slot.last_missed, tag) != tag || text.size() > longest_text) {
      compute(passing_);
      return passing_;
    }
    if (!slot.entry) slot.entry = std::make_unique<Entry>();
    slot.tag = 0;  // In case `compute` throws.
    compute(slot.entry->result);
    slot.entry->text = text;
    slot.entry->context = context;
    slot.tag = tag;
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
    std::uint32_t tag = 0;  // Odd if there is an entry.
    std::uint32_t last_missed = 0;
    std::unique_ptr<Entry> entry;
  };

  std::vector<Slot> slots_;
  Result passing_{};
};

}  // namespace jfr::filters
