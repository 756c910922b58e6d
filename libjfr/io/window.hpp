#pragma once

#include <cstdint>
#include <memory>

#include "jfr/bytes.hpp"
#include "jfr/error.hpp"

namespace jfr {

// Compressed bytes that do not unpack. The message is the cause alone; the chunk cutter adds the place.
class UnpackError : public Error {
 public:
  using Error::Error;
};

// A view that moves forward over a sequence of bytes, whether they are mapped, piped or unpacked.
class Window {
 public:
  virtual ~Window() = default;

  // The bytes at position(), then `read_padding`. At least `count`, unless the sequence ends sooner.
  Bytes peek(std::uint64_t count) {
    if (ahead_.size() < count) ahead_ = extend(ahead_, count);
    return ahead_;
  }

  // Passes bytes that peek() has shown.
  void skip(std::size_t count) {
    ahead_ = ahead_.subspan(count);
    position_ += count;
  }

  std::uint64_t position() const { return position_; }

  // Goes to any position, if this kind of window can; otherwise stays where it is.
  virtual void seek(std::uint64_t /*position*/) {}

  // Keeps what peek() last returned alive. Otherwise it lasts until the next peek().
  virtual std::shared_ptr<const void> hold() = 0;

  // How many bytes were consumed of the file or stream itself, before any unpacking.
  virtual std::uint64_t stored_position() const { return position_; }

 protected:
  // Returns a longer view that starts like `ahead`.
  virtual Bytes extend(Bytes ahead, std::uint64_t count) = 0;

  Bytes ahead_;
  std::uint64_t position_ = 0;
};

}  // namespace jfr
