#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <mutex>

#include "filters/jfrpath/arena.hpp"
#include "libjfr/encoding/text_hash.hpp"

namespace jfr::filters {

// Distinct texts, each with a value. Millions of them cost no allocation each.
template <class Value>
class TextTable {
 public:
  using Entry = std::pair<std::string_view, Value>;

  // A new text gets `first`.
  Value& at(std::string_view text, const Value& first = {}) {
    return entries_.lazy_emplace(text, [&](const auto& construct) { construct(keep(text), first); })->second;
  }
  // A copy that lives as long as the table.
  std::string_view keep(std::string_view text) { return arena_.copy(text); }

  // In an order that differs from run to run.
  const auto& entries() const { return entries_; }

  // Their texts live on with the table.
  std::vector<Entry> take_sorted() {
    std::vector<Entry> sorted(entries_.begin(), entries_.end());
    entries_ = decltype(entries_)();
    std::ranges::sort(sorted, {}, &Entry::first);
    return sorted;
  }

 private:
  jfrpath::Arena arena_;
  absl::flat_hash_map<std::string_view, Value, TextHash, std::equal_to<>> entries_;
};

// The same for many threads. A text's part depends on the text alone, and one part fits in a processor's cache.
template <class Value>
class SharedTextTable {
 public:
  static constexpr std::size_t part_count = 128;

  // Calls `update(TextTable<Value>&)` with the part for this text, which no other thread then uses.
  template <class Update>
  void with_part_of(std::string_view text, const Update& update) {
    Part& part = parts_[(TextHash{}(text) >> 48) % part_count];
    const std::lock_guard lock(part.mutex);
    update(part.table);
  }

  // Once nothing is added any more.
  TextTable<Value>& part(std::size_t index) { return parts_[index].table; }

 private:
  struct Part {
    std::mutex mutex;
    TextTable<Value> table;
  };

  std::array<Part, part_count> parts_;
};

}  // namespace jfr::filters
