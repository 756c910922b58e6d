#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

namespace jfr {

// The rendered text of one chunk's constants, shared between threads, within a memory budget.
class ConstantTextCache {
 public:
  struct Entry {
    std::string text;
    std::size_t depth = 0;  // How many levels the text nests.
  };

  explicit ConstantTextCache(std::size_t slots) : slots_(slots) {}
  ~ConstantTextCache() {
    for (const auto& slot : slots_) delete slot.load(std::memory_order_relaxed);
  }

  const Entry* find(std::size_t slot) const { return slots_[slot].load(std::memory_order_acquire); }

  // Does nothing once the budget is spent. Stack traces have a budget of their own, or they would crowd out the
  // methods that they are made of.
  void offer(std::size_t slot, std::string_view text, std::size_t depth) {
    std::atomic<std::ptrdiff_t>& budget = text.size() > largest_small_text ? large_budget_ : small_budget_;
    if (budget.load(std::memory_order_relaxed) < static_cast<std::ptrdiff_t>(text.size())) return;
    budget -= static_cast<std::ptrdiff_t>(text.size() + sizeof(Entry));
    const auto* entry = new Entry{std::string(text), depth};
    const Entry* none = nullptr;
    if (!slots_[slot].compare_exchange_strong(none, entry, std::memory_order_release)) delete entry;
  }

 private:
  static constexpr std::size_t largest_small_text = 1500;

  std::vector<std::atomic<const Entry*>> slots_;
  std::atomic<std::ptrdiff_t> small_budget_ = 12 << 20;
  std::atomic<std::ptrdiff_t> large_budget_ = 3 << 20;
};

}  // namespace jfr
