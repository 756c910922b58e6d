#include "filters/secrets/gram_filter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "libjfr/encoding/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/secrets/gram_filter.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace jfr::filters::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t find_grams(const char* block, std::size_t size, unsigned stride, GramFilter::Hash hash,
                       const std::uint32_t* bits, std::uint16_t* offsets) {
  const hn::CappedTag<std::uint32_t, 8> words;
  const hn::RebindToSigned<decltype(words)> indices;
  // Spreads eleven bytes into the eight words that start at each of the first eight.
  static constexpr std::uint32_t overlapping[8] = {0x03020100, 0x04030201, 0x05040302, 0x06050403,
                                                   0x07060504, 0x08070605, 0x09080706, 0x0a090807};
  std::size_t count = 0;
  for (std::size_t at = 0; at < size; at += hn::Lanes(words) * stride) {
    const auto* text = reinterpret_cast<const std::uint32_t*>(block + at);
    const auto loaded = stride == 1 ? hn::TableLookupBytes(hn::LoadDup128(words, text), hn::LoadU(words, overlapping))
                                    : hn::LoadU(words, text);
    const auto grams = hn::And(hn::Or(loaded, hn::Set(words, hash.fold)), hn::Set(words, hash.mask));
    const auto bit = hn::ShiftRightSame(hn::Mul(grams, hn::Set(words, GramFilter::Hash::multiplier)), hash.shift);
    const auto word = hn::GatherIndex(words, bits, hn::BitCast(indices, hn::ShiftRight<5>(bit)));
    const auto hits = hn::TestBit(word, hn::Shl(hn::Set(words, 1), hn::And(bit, hn::Set(words, 31))));
    std::uint8_t lanes[8];
    hn::StoreMaskBits(words, hits, lanes);
    for (unsigned left = lanes[0]; left != 0; left &= left - 1) {
      const std::size_t offset = at + std::countr_zero(left) * stride;
      if (offset < size) offsets[count++] = static_cast<std::uint16_t>(offset);
    }
  }
  return count;
}

bool find_either(Bytes padded, std::uint8_t first, std::uint8_t second) {
  const hn::CappedTag<std::uint8_t, 64> bytes;
  for (std::size_t at = 0; at < padded.size(); at += hn::Lanes(bytes)) {
    const auto loaded = hn::LoadU(bytes, padded.data() + at);
    const auto found = hn::Or(loaded == hn::Set(bytes, first), loaded == hn::Set(bytes, second));
    // What follows the text is masked off, or it would make this branch a guess.
    if (!hn::AllFalse(bytes, hn::And(found, hn::FirstN(bytes, std::min<std::size_t>(padded.size() - at, 64)))))
      return true;
  }
  return false;
}

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr::filters {

bool has_either(Bytes padded, char first, char second) {
  static const auto best = JFR_BEST_TARGET(find_either);
  return best(padded, first, second);
}

GramFilter::GramFilter(Shape shape, std::size_t gram_count) : shape_(shape) {
  const int index_bits = std::clamp(static_cast<int>(std::bit_width(gram_count)) + 10, 14, 24);
  hash_ = {
      .fold = shape.ignore_case ? 0x20202020U : 0, .mask = ~0U >> (32 - 8 * shape.width), .shift = 32 - index_bits};
  bits_.resize(std::size_t{1} << (index_bits - 5));
}

void GramFilter::add(const char* gram) {
  std::uint32_t word = 0;
  std::memcpy(&word, gram, shape_.width);
  const std::uint32_t bit = ((word | hash_.fold) & hash_.mask) * Hash::multiplier >> hash_.shift;
  bits_[bit / 32] |= 1U << bit % 32;
}

std::size_t GramFilter::find(const char* block, std::size_t size, std::uint16_t* offsets) const {
  static const auto best = JFR_BEST_TARGET(find_grams);
  return best(block, size, shape_.stride, hash_, bits_.data(), offsets);
}

}  // namespace jfr::filters
#endif
