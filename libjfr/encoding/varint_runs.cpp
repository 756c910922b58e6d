// A varint ends at its first byte without the top bit, so a run of them is skipped by counting such bytes, 64 at a
// time. The exception is the nine-byte form, whose last byte may have any value: it shows as eight top bits in a row.

#include "libjfr/encoding/varint_runs.hpp"

#include <bit>

#include "jfr/detail/cursor.hpp"
#include "libjfr/encoding/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libjfr/encoding/varint_runs.cpp"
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
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
  return std::countr_zero(_pdep_u64(std::uint64_t{1} << rank, bits));
#else
  unsigned position = 0;
#pragma GCC unroll 6
  for (unsigned width = 32; width > 0; width /= 2) {
    const unsigned below = std::popcount(bits >> position & ((std::uint64_t{1} << width) - 1));
    const unsigned beyond = -static_cast<unsigned>(rank >= below);
    rank -= below & beyond;
    position += width & beyond;
  }
  return position;
#endif
}

// Of the 64 bytes at a place where a varint may be under way.
struct Block {
  explicit Block(std::uint64_t continued) {
    std::uint64_t long_forms = continued & continued >> 1;
    long_forms &= long_forms >> 2;
    long_forms &= long_forms >> 4;
    long_forms &= stride_bits;
    ends = ~continued & stride_bits;
    // A branch, so that the next block's address does not wait for this one's bytes.
    if (long_forms == 0) [[likely]]
      return;
    const unsigned start = std::countr_zero(long_forms);
    ends = (ends & ((std::uint64_t{1} << start) - 1)) | std::uint64_t{1} << (start + 8);
    size = start + 9;
  }

  // Blocks overlap by eight bytes, so that a nine-byte form is seen whole in the block where it starts.
  static constexpr unsigned stride = 56;
  static constexpr std::uint64_t stride_bits = (std::uint64_t{1} << stride) - 1;

  std::uint64_t ends;  // A bit for each byte that ends a varint.
  unsigned size = stride;
};

constexpr std::size_t prefetch_distance = 2048;

const std::uint8_t* skip_run(const std::uint8_t* at, const std::uint8_t* end, std::uint64_t count) {
  while (count > 0 && at < end) {
    const std::uint64_t continued = top_bits_of_64(at);
    if (count <= static_cast<unsigned>(std::countr_zero(continued))) return at + count;  // ASCII text, mostly.
    __builtin_prefetch(at + prefetch_distance);
    const Block block(continued);
    const unsigned whole = std::popcount(block.ends);
    if (count <= whole) return at + select_bit(block.ends, count - 1) + 1;
    count -= whole;
    at += block.size;
  }
  return count == 0 ? at : end + 1;
}

// Stores the offset after each set bit. It may write up to 64, whatever their number.
HWY_INLINE void put_ends(std::uint64_t ends, unsigned offset, std::uint16_t* next) {
#if HWY_TARGET == HWY_AVX3_DL
  const hn::Full512<std::uint16_t> words;
  const hn::Vec512<std::uint8_t> packed{_mm512_maskz_compress_epi8(ends, hn::Iota(hn::Full512<std::uint8_t>(), 1).raw)};
  const auto base = hn::Set(words, offset);
  hn::StoreU(hn::PromoteTo(words, hn::LowerHalf(packed)) + base, words, next);
  hn::StoreU(hn::PromoteTo(words, hn::UpperHalf(hn::Full256<std::uint8_t>(), packed)) + base, words, next + 32);
#else
  // Sixteen at a time whether or not they are there, which spares a mispredicted branch for each block.
  while (ends != 0) {
#pragma GCC unroll 16
    for (int step = 0; step < 16; ++step, ends &= ends - 1) *next++ = offset + 1 + std::countr_zero(ends);
  }
#endif
}

bool locate_run(const std::uint8_t* begin, const std::uint8_t* end, std::size_t count, VarintOffsets& offsets) {
  offsets[0] = 0;
  std::size_t found = 0;
  for (unsigned offset = 0; found < count;) {
    if (begin + offset >= end) return false;
    const Block block(top_bits_of_64(begin + offset));
    __builtin_prefetch(begin + offset + prefetch_distance);
    std::uint16_t* next = &offsets[found + 1];
    found += std::popcount(block.ends);
    put_ends(block.ends, offset, next);
    offset += block.size;
  }
  return begin + offsets[count] <= end;
}

}  // namespace jfr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr {

const std::uint8_t* after_varints(const std::uint8_t* at, const std::uint8_t* end, std::uint64_t count) {
  static const auto best = JFR_BEST_TARGET(skip_run);
  return best(at, end, count);
}

void locate_varints(Bytes bytes, std::size_t count, VarintOffsets& offsets) {
  static const auto best = JFR_BEST_TARGET(locate_run);
  if (!best(bytes.data(), bytes.data() + bytes.size(), count, offsets)) {
    throw_decode_error(bytes.data(), "a value runs past the end of its record");
  }
}

}  // namespace jfr
#endif
