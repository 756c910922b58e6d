#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "jfr/limits.hpp"
#include "jfr/value.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/reading/expansion_limit.hpp"

namespace jfr {

// The rendered text of one chunk's constants, shared between threads, within a memory budget.
class ConstantTextCache {
 public:
  struct Entry {
    std::string text;
    std::size_t note = 0;  // The renderer's own, such as how many levels the text nests.
  };

  explicit ConstantTextCache(std::size_t slots) : slots_(slots) {}
  ~ConstantTextCache() {
    for (const auto& slot : slots_) delete slot.load(std::memory_order_relaxed);
  }

  const Entry* find(std::size_t slot) const { return slots_[slot].load(std::memory_order_acquire); }

  // Does nothing once the budget is spent. Stack traces have a budget of their own, or they would crowd out the
  // methods that they are made of.
  void offer(std::size_t slot, std::string_view text, std::size_t note) {
    std::atomic<std::ptrdiff_t>& budget = text.size() > largest_small_text ? large_budget_ : small_budget_;
    if (budget.load(std::memory_order_relaxed) < static_cast<std::ptrdiff_t>(text.size())) return;
    budget -= static_cast<std::ptrdiff_t>(text.size() + sizeof(Entry));
    const auto* entry = new Entry{std::string(text), note};
    const Entry* none = nullptr;
    if (!slots_[slot].compare_exchange_strong(none, entry, std::memory_order_release)) delete entry;
  }

 private:
  static constexpr std::size_t largest_small_text = 1500;

  std::vector<std::atomic<const Entry*>> slots_;
  std::atomic<std::ptrdiff_t> small_budget_ = 12 << 20;
  std::atomic<std::ptrdiff_t> large_budget_ = 3 << 20;
};

// Throws if the text of the event, which begins at `start`, has outgrown the limit.
inline void check_expansion(const Buffer& out, std::size_t start, const std::uint8_t* event) {
  if (out.size() - start > limits::rendered_bytes) [[unlikely]]
    refuse_long_event(event);
}

// Reads a field and has `render(value)` append its text, which for a pooled struct happens once for each constant.
// The text must depend on nothing but that constant. The cache has a slot for each.
template <class Render>
void put_cached_field(Buffer& out, ConstantTextCache& cache, const Chunk& chunk, const Field& field, Cursor& cursor,
                      Render render) {
  const Constant* constant = nullptr;
  if (field.pooled && !field.array && !field.type->simple && field.type->kind == TypeKind::structure) {
    Cursor after = cursor;
    constant = chunk.find_constant(*field.type, after.varint());
    if (const auto* known = constant != nullptr ? cache.find(constant->id) : nullptr) {
      cursor = after;
      return out.append(known->text);
    }
  }
  const std::size_t start = out.size();
  render(Value::read(chunk, field, cursor));
  if (constant != nullptr) cache.offer(constant->id, out.text().substr(start), 0);
}

}  // namespace jfr
