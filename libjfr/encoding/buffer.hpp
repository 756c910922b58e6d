#pragma once

#include <cstring>
#include <string_view>
#include <utility>

#include "jfr/bytes.hpp"

namespace jfr {

// Growable bytes that are never zeroed, always followed by `read_padding`, and writable in place:
// `buffer.advance_to(write(buffer.reserve(limit)))`.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer();

  std::size_t size() const { return end_ - begin_; }
  std::size_t capacity() const { return limit_ - begin_; }
  bool empty() const { return end_ == begin_; }
  char* data() { return begin_; }
  std::string_view text() const { return {begin_, size()}; }
  Bytes bytes() const { return as_bytes(text()); }

  // Returns the end of the content, with room for `count` bytes after it.
  char* reserve(std::size_t count) {
    if (static_cast<std::size_t>(limit_ - end_) <= count) [[unlikely]]
      grow(count);
    return end_;
  }
  void advance_to(char* end) { end_ = end; }
  void truncate(std::size_t size) { end_ = begin_ + size; }
  void clear() { end_ = begin_; }

  void push_back(char byte) {
    *reserve(1) = byte;
    ++end_;
  }
  void append(std::string_view text) {
    if (text.empty()) return;
    std::memcpy(reserve(text.size()), text.data(), text.size());
    end_ += text.size();
  }
  void append(Bytes bytes) { append(as_text(bytes)); }

 private:
  void grow(std::size_t count);
  void swap(Buffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace jfr
