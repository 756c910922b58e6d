#include "filters/jfrpath/arena.hpp"

namespace jfr::jfrpath {

void Arena::next_block(std::size_t size) {
  constexpr std::size_t smallest = 4096;
  constexpr std::size_t most_doublings = 8;
  if (at_.blocks == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[at_.blocks];
  if (block.size < size) {
    block.size = std::max(size, smallest << std::min(at_.blocks, most_doublings));
    block.bytes = std::make_unique_for_overwrite<std::byte[]>(block.size);
  }
  at_ = {at_.blocks + 1, block.bytes.get(), block.bytes.get() + block.size};
}

}  // namespace jfr::jfrpath
