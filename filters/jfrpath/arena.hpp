#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace jfr::jfrpath {

// Memory for things without destructors, given back all at once and then used again. Moving it moves nothing in it.
class Arena {
 public:
  struct Mark {
    std::size_t blocks = 0;
    std::byte* free = nullptr;
    std::byte* end = nullptr;
  };

  Mark mark() const { return at_; }
  void rewind(const Mark& mark) { at_ = mark; }
  void clear() { at_ = {}; }

  // Uninitialised.
  template <class Thing>
  Thing* allocate(std::size_t count = 1) {
    static_assert(std::is_trivially_destructible_v<Thing>);
    const std::size_t size = (count * sizeof(Thing) + alignment - 1) & ~(alignment - 1);
    if (size > static_cast<std::size_t>(at_.end - at_.free)) [[unlikely]]
      next_block(size);
    return reinterpret_cast<Thing*>(std::exchange(at_.free, at_.free + size));
  }

  template <class Thing>
  const Thing* make(const Thing& thing) {
    return new (allocate<Thing>()) Thing(thing);
  }

  template <class Thing>
  std::span<Thing> array(std::size_t count) {
    Thing* things = allocate<Thing>(count);
    std::uninitialized_default_construct_n(things, count);
    return {things, count};
  }

  template <class Thing>
  std::span<const Thing> copy(std::span<const Thing> things) {
    Thing* copies = allocate<Thing>(things.size());
    std::uninitialized_copy(things.begin(), things.end(), copies);
    return {copies, things.size()};
  }

  std::string_view copy(std::string_view text) {
    char* bytes = allocate<char>(text.size());
    std::ranges::copy(text, bytes);
    return {bytes, text.size()};
  }

 private:
  static constexpr std::size_t alignment = alignof(std::max_align_t);

  struct Block {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t size = 0;
  };

  void next_block(std::size_t size);

  std::vector<Block> blocks_;
  Mark at_;
};

}  // namespace jfr::jfrpath
