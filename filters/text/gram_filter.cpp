#include "filters/text/gram_filter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "filters/text/characters.hpp"
#include "libjfr/encoding/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/text/gram_filter.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace jfr::filters::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Block = hn::CappedTag<std::uint8_t, 64>;

template <class Tag>
HWY_INLINE std::uint64_t lane_bits(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t lanes = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&lanes));
  return lanes;
}

// Where hits are rare.
HWY_INLINE void add_offsets(std::uint64_t lanes, std::size_t at, std::size_t lane_size, std::size_t size,
                            std::uint16_t*& offsets) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const std::size_t offset = at + std::countr_zero(lanes) * lane_size;
    if (offset < size) *offsets++ = static_cast<std::uint16_t>(offset);
  }
}

std::size_t find_aligned_grams(const char* block, std::size_t size, GramFilter::Hash hash, const std::uint32_t* bits,
                               std::uint16_t* offsets) {
  const hn::CappedTag<std::uint32_t, 16> words;
  const hn::RebindToSigned<decltype(words)> indices;
  std::uint16_t* end = offsets;
  for (std::size_t at = 0; at < size; at += hn::Lanes(words) * sizeof(std::uint32_t)) {
    const auto loaded = hn::LoadU(words, reinterpret_cast<const std::uint32_t*>(block + at));
    const auto grams = hn::And(hn::Or(loaded, hn::Set(words, hash.fold)), hn::Set(words, hash.mask));
    const auto bit = hn::ShiftRightSame(hn::Mul(grams, hn::Set(words, GramFilter::Hash::multiplier)), hash.shift);
    const auto word = hn::GatherIndex(words, bits, hn::BitCast(indices, hn::ShiftRight<5>(bit)));
    const auto hits = hn::TestBit(word, hn::Shl(hn::Set(words, 1), hn::And(bit, hn::Set(words, 31))));
    add_offsets(lane_bits(words, hits), at, sizeof(std::uint32_t), size, end);
  }
  return end - offsets;
}

// A bit for each lane at which a gram of some group may start.
template <unsigned Tables>
HWY_INLINE std::uint64_t allowed_by(const GramFilter::Groups& groups, const char* position) {
  const Block bytes;
  if (hn::Lanes(bytes) < sizeof(GramFilter::Groups::Table)) return 1;  // A single lane, which cannot hold a table.
  auto possible = hn::Zero(bytes);
#pragma GCC unroll 4
  for (const auto& tables : std::span(groups.halves.data(), Tables)) {
    auto allowed = hn::Set(bytes, UINT8_MAX);
#pragma GCC unroll 4
    for (unsigned index = 0; index < GramFilter::Groups::bytes; ++index) {
      const auto text = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(position + index));
      const auto low =
          hn::TableLookupBytes(hn::LoadDup128(bytes, tables[index][0].data()), hn::And(text, hn::Set(bytes, 15)));
      const auto high = hn::TableLookupBytes(hn::LoadDup128(bytes, tables[index][1].data()), hn::ShiftRight<4>(text));
      allowed = hn::And(allowed, hn::And(low, high));
    }
    possible = hn::Or(possible, allowed);
  }
  return lane_bits(bytes, possible != hn::Zero(bytes));
}

std::size_t find_any_grams(const char* block, std::size_t size, const GramFilter::Groups& groups, GramFilter::Hash hash,
                           const std::uint32_t* bits, std::uint16_t* offsets) {
  const Block bytes;
  std::array<std::uint16_t, GramFilter::max_block + 64> proposals;
  std::size_t proposed = 0;
  for (std::size_t at = 0; at < size; at += hn::Lanes(bytes)) {
    __builtin_prefetch(block + at + 4 * GramFilter::max_block);
    std::uint64_t lanes = groups.has_one_table ? allowed_by<1>(groups, block + at)
                                               : allowed_by<GramFilter::Groups::table_count>(groups, block + at);
    if (lanes == 0 && groups.has_one_table) continue;
    // Several at a time, whether they are there or not, because their number cannot be predicted.
    std::uint16_t* next = &proposals[proposed];
    proposed += std::popcount(lanes);
    do {
#pragma GCC unroll 4
      for (int step = 0; step < 4; ++step, lanes &= lanes - 1) *next++ = at + std::countr_zero(lanes);
    } while (lanes != 0);
  }
  std::size_t count = 0;
  for (const std::uint16_t offset : std::span(proposals).first(proposed)) {
    std::uint32_t gram = 0;
    std::memcpy(&gram, block + offset, sizeof gram);
    const std::uint32_t bit = hash.bit(gram);
    if ((bits[bit / 32] >> bit % 32 & 1) != 0 && offset < size) [[unlikely]]
      offsets[count++] = offset;
  }
  return count;
}

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr::filters {

GramFilter::GramFilter(Shape shape, std::vector<const char*> grams) : shape_(shape) {
  const int index_bits = std::clamp(static_cast<int>(std::bit_width(grams.size())) + 10, 14, 24);
  hash_ = {
      .fold = shape.ignore_case ? 0x20202020U : 0, .mask = ~0U >> (32 - 8 * shape.width), .shift = 32 - index_bits};
  bits_.resize(std::size_t{1} << (index_bits - 5));
  for (const char* gram : grams) {
    std::uint32_t word = 0;
    std::memcpy(&word, gram, shape.width);
    bits_[hash_.bit(word) / 32] |= 1U << hash_.bit(word) % 32;
  }
  if (shape.stride == 1) form_groups(std::move(grams));
}

// Grams that begin alike share a group, which then allows few others.
void GramFilter::form_groups(std::vector<const char*> grams) {
  std::ranges::sort(grams, {}, [&](const char* gram) { return std::string_view(gram, shape_.width); });
  groups_.has_one_table = grams.size() <= 16;
  for (std::size_t rank = 0; rank < grams.size(); ++rank) {
    const std::size_t group = rank * (groups_.has_one_table ? 8 : Groups::count) / grams.size();
    const auto bit = static_cast<std::uint8_t>(1 << group % 8);
    for (unsigned index = 0; index < Groups::bytes; ++index) {
      auto& [low, high] = groups_.halves[group / 8][index];
      if (index >= shape_.width) {
        low.fill(UINT8_MAX);
        high.fill(UINT8_MAX);
        continue;
      }
      const auto byte = static_cast<std::uint8_t>(grams[rank][index]);
      low[byte & 15] |= bit;
      high[byte >> 4] |= bit;
      if (shape_.ignore_case && is_letter(grams[rank][index])) high[(byte ^ 0x20) >> 4] |= bit;
    }
  }
}

std::size_t GramFilter::find(const char* block, std::size_t size, std::uint16_t* offsets) const {
  static const auto aligned = JFR_BEST_TARGET(find_aligned_grams);
  static const auto any = JFR_BEST_TARGET(find_any_grams);
  return shape_.stride == 1 ? any(block, size, groups_, hash_, bits_.data(), offsets)
                            : aligned(block, size, hash_, bits_.data(), offsets);
}

}  // namespace jfr::filters
#endif
