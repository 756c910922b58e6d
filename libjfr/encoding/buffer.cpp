#include "libjfr/encoding/buffer.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace jfr {

Buffer::~Buffer() { std::free(begin_); }

void Buffer::grow(std::size_t count) {
  const std::size_t used = size();
  const std::size_t wanted = std::max({used + count + 1, 2 * capacity(), std::size_t{128}});
  // realloc moves a large block by remapping its pages, without a copy.
  auto* grown = static_cast<char*>(std::realloc(begin_, wanted + read_padding));
  if (grown == nullptr) throw std::bad_alloc();
  begin_ = grown;
  end_ = grown + used;
  limit_ = grown + wanted;
}

}  // namespace jfr
