// A varint ends at its first byte without the top bit, so a run of them is skipped by counting such bytes, 64 at a
// time. The exception is the nine-byte form, whose last byte may have any value: it shows as eight top bits in a row.

#include <bit>
#include <cstring>

#include "jfr/cursor.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libjfr/encoding/after_varints.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace jfr::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE std::uint64_t top_bits_of_64(const std::uint8_t* at) {
  const hn::CappedTag<std::int8_t, 64> tag;
  std::uint64_t bits = 0;
  for (std::size_t offset = 0; offset < 64; offset += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(at + offset));
    std::uint64_t part = 0;
    hn::StoreMaskBits(tag, hn::Lt(bytes, hn::Zero(tag)), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << offset;
  }
  return bits;
}

// The position of the set bit that has `rank` set bits below it.
HWY_INLINE unsigned select_bit(std::uint64_t bits, unsigned rank) {
  unsigned position = 0;
#pragma GCC unroll 6
  for (unsigned width = 32; width > 0; width /= 2) {
    const unsigned below = std::popcount(bits >> position & ((std::uint64_t{1} << width) - 1));
    const unsigned beyond = -static_cast<unsigned>(rank >= below);
    rank -= below & beyond;
    position += width & beyond;
  }
  return position;
}

const std::uint8_t* skip_run(const std::uint8_t* at, const std::uint8_t* end, std::uint64_t count) {
  while (count > 0 && at < end) {
    const std::uint64_t continued = top_bits_of_64(at);
    if (count <= static_cast<unsigned>(std::countr_zero(continued))) return at + count;  // ASCII text, mostly.

    std::uint64_t long_forms = continued & continued >> 1;
    long_forms &= long_forms >> 2;
    long_forms &= long_forms >> 4;
    const std::uint64_t ends = ~continued & (long_forms ^ (long_forms - 1));
    const unsigned whole = std::popcount(ends);
    if (count <= whole) return at + select_bit(ends, count - 1) + 1;
    count -= whole;
    if (long_forms == 0) {
      at += std::bit_width(ends);
    } else {
      at += std::countr_zero(long_forms) + 9;
      --count;
    }
  }
  return count == 0 ? at : end + 1;
}

}  // namespace jfr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr {

HWY_EXPORT(skip_run);

const std::uint8_t* after_varints(const std::uint8_t* at, const std::uint8_t* end, std::uint64_t count) {
  return HWY_DYNAMIC_DISPATCH(skip_run)(at, end, count);
}

}  // namespace jfr
#endif
