#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "jfr/bytes.hpp"
#include "jfr/detail/stored_string.hpp"
#include "jfr/error.hpp"

namespace jfr {

static_assert(std::endian::native == std::endian::little, "varints are decoded a word at a time");

// The address after `count` varints, or one past `end` if there are fewer. Vectorised.
const std::uint8_t* after_varints(const std::uint8_t* at, const std::uint8_t* end, std::uint64_t count);

// Reads the format's primitives, and throws DecodeError rather than pass the end. Needs `read_padding`.
class Cursor {
 public:
  Cursor(const std::uint8_t* at, const std::uint8_t* end) : at_(at), end_(end) {}
  explicit Cursor(Bytes bytes) : Cursor(bytes.data(), bytes.data() + bytes.size()) {}

  const std::uint8_t* at() const { return at_; }
  std::size_t remaining() const { return end_ - at_; }
  Bytes rest() const { return {at_, end_}; }

  std::uint8_t byte() { return take(1)[0]; }

  Bytes take(std::uint64_t count) {
    if (count > remaining()) [[unlikely]]
      overrun(at_);
    at_ += count;
    return {at_ - count, at_};
  }

  // Seven bits a byte, low group first; a ninth byte has eight bits and always ends the number.
  [[gnu::always_inline]] std::uint64_t varint() {
    std::uint64_t word = load_word();
    if ((word & 0x80) == 0) {
      move_to(at_ + 1);
      return word & 0x7f;
    }
    const std::uint64_t ends = ~word & top_bits;
    word &= ends ^ (ends - 1);
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    word = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
    if (ends == 0) [[unlikely]] {
      move_to(at_ + 9);
      return word | std::uint64_t{at_[-1]} << 56;
    }
    move_to(at_ + length_by(ends));
    return word;
  }

  [[gnu::always_inline]] void skip_varint() {
    const std::uint64_t ends = ~load_word() & top_bits;
    move_to(at_ + (ends == 0 ? 9 : length_by(ends)));
  }

  [[gnu::always_inline]] void skip_varints(std::uint64_t count) {
    if (count <= 2) {
      for (; count > 0; --count) skip_varint();
      return;
    }
    // One after the other, each load would wait for the last.
    if (count <= 8) {
      const unsigned continued = top_bits_of(load_word()) | top_bits_of(load_word(8)) << 8;
      unsigned nine_byte_forms = continued & continued >> 1;
      nine_byte_forms &= nine_byte_forms >> 2;
      nine_byte_forms &= nine_byte_forms >> 4;
      unsigned ends = ~continued & 0xffff;
      for (std::uint64_t passed = 1; passed < count; ++passed) ends &= ends - 1;
      if (ends != 0 && nine_byte_forms == 0) [[likely]]
        return move_to(at_ + std::countr_zero(ends) + 1);
    }
    move_to(after_varints(at_, end_, count));
  }

  // The number of things that follow, each of which takes at least a byte.
  [[gnu::always_inline]] std::uint64_t count() {
    const std::uint64_t number = varint();
    if (number > remaining()) [[unlikely]]
      throw_decode_error(at_, "a count is larger than the rest of its record");
    return number;
  }

  [[gnu::always_inline]] StoredString string() {
    const auto encoding = static_cast<StringEncoding>(byte());
    if (encoding == StringEncoding::utf16) return {encoding, take_units(count())};
    if (encoding == StringEncoding::pooled) return {encoding, {}, varint()};
    if (encoding <= StringEncoding::empty) return {encoding};
    if (encoding > StringEncoding::latin1) [[unlikely]]
      throw_decode_error(at_ - 1, "a string has an unknown encoding");
    return {encoding, take(varint())};
  }

 private:
  static constexpr std::uint64_t top_bits = 0x8080808080808080;

  static unsigned top_bits_of(std::uint64_t word) { return (word & top_bits) * 0x0002040810204081 >> 56; }
  static unsigned length_by(std::uint64_t ends) { return static_cast<unsigned>(std::countr_zero(ends)) / 8 + 1; }
  [[noreturn]] static void overrun(const std::uint8_t* at) {
    throw_decode_error(at, "a value runs past the end of its record");
  }

  std::uint64_t load_word(std::size_t offset = 0) const {
    std::uint64_t word = 0;
    std::memcpy(&word, at_ + offset, sizeof word);
    return word;
  }

  // Short ASCII text, the usual kind, is one byte a unit and needs no loop.
  [[gnu::always_inline]] Bytes take_units(std::uint64_t units) {
    const std::uint8_t* begin = at_;
    const std::uint64_t in_reach = units < 8 ? (std::uint64_t{1} << 8 * units) - 1 : ~std::uint64_t{0};
    const bool ascii = units <= 16 && ((load_word() | load_word(units < 8 ? 0 : units - 8)) & in_reach & top_bits) == 0;
    move_to(ascii ? at_ + units : after_varints(at_, end_, units));
    return {begin, at_};
  }

  void move_to(const std::uint8_t* next) {
    if (next > end_) [[unlikely]]
      overrun(at_);
    at_ = next;
  }

  const std::uint8_t* at_;
  const std::uint8_t* end_;
};

}  // namespace jfr
