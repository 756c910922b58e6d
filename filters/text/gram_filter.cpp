#include "filters/text/gram_filter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "filters/text/characters.hpp"
#include "libjfr/encoding/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/text/gram_filter.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

// And this must follow that.
#include "filters/text/byte_classes_vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace jfr::filters::HWY_NAMESPACE {

// One by one, which is faster than a vector's gather on AMD's processors and on Intel's with their microcode updates.
std::size_t find_aligned_grams(const char* block, std::size_t size, GramFilter::Hash hash, const std::uint8_t* slots,
                               std::uint16_t* offsets) {
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < size; at += sizeof(std::uint32_t)) {
    offsets[count] = at;
    count += hash.starts_before(block + at, slots) != 0 ? 1 : 0;
  }
  return count;
}

// A bit for each of 64 bytes at which a gram of some group may start.
template <unsigned Tables>
HWY_INLINE std::uint64_t allowed_by(const GramFilter::Groups& groups, const char* position) {
  return ~bits_where(reinterpret_cast<const std::uint8_t*>(position), [&](const std::uint8_t* at) HWY_ATTR {
    Vector possible = hn::Zero(Block());
#pragma GCC unroll 4
    for (unsigned table = 0; table < Tables; ++table)
      possible = hn::Or(possible, sequences_at(groups.tables[table], at));
    return possible == hn::Zero(Block());
  });
}

std::size_t find_any_grams(const char* block, std::size_t size, const GramFilter::Groups& groups, GramFilter::Hash hash,
                           const std::uint8_t* slots, std::uint16_t* offsets) {
  // All vector work comes first, so that a mispredicted branch does not wait for it.
  std::array<std::uint64_t, GramFilter::max_block / 64> allowed;
  const std::size_t words = (size + 63) / 64;
  std::uint64_t any = 0;
  for (std::size_t word = 0; word < words; ++word) {
    __builtin_prefetch(block + word * 64 + 4 * GramFilter::max_block);
    any |= allowed[word] = groups.has_one_table
                               ? allowed_by<1>(groups, block + word * 64)
                               : allowed_by<GramFilter::Groups::table_count>(groups, block + word * 64);
  }
  if (any == 0) return 0;
  std::array<std::uint16_t, GramFilter::max_block + 64> proposals;
  std::size_t proposed = 0;
  for (std::size_t word = 0; word < words; ++word) {
    // Several at a time, whether they are there or not, because their number cannot be predicted.
    std::uint64_t starts = allowed[word];
    std::uint16_t* next = &proposals[proposed];
    proposed += std::popcount(starts);
    do {
#pragma GCC unroll 4
      for (int step = 0; step < 4; ++step, starts &= starts - 1) *next++ = word * 64 + std::countr_zero(starts);
    } while (starts != 0);
  }
  std::size_t count = 0;
  for (const std::uint16_t offset : std::span(proposals).first(proposed)) {
    if (hash.starts_before(block + offset, slots) != 0 && offset < size) [[unlikely]]
      offsets[count++] = offset;
  }
  return count;
}

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr::filters {

GramFilter::GramFilter(Shape shape, std::vector<const char*> windows) : shape_(shape) {
  const int index_bits = std::clamp(static_cast<int>(std::bit_width(windows.size() * shape.stride)) + 7, 12, 24);
  hash_ = {
      .fold = shape.ignore_case ? 0x20202020U : 0, .mask = ~0U >> (32 - 8 * shape.width), .shift = 32 - index_bits};
  slots_.resize(std::size_t{1} << index_bits);
  for (const char* window : windows) {
    for (unsigned before = 0; before < shape.stride; ++before) {
      std::uint32_t gram = 0;
      std::memcpy(&gram, window + before, shape.width);
      slots_[hash_.slot(gram)] |= 1U << before;
    }
  }
  if (shape.stride == 1) form_groups(std::move(windows));
}

// Grams that begin alike share a group, which then allows few others.
void GramFilter::form_groups(std::vector<const char*> grams) {
  const auto text_of = [&](const char* gram) {
    const std::string_view text(gram, shape_.width);
    return shape_.ignore_case ? lowered(text) : std::string(text);
  };
  std::ranges::sort(grams, {}, text_of);
  grams.erase(
      std::unique(grams.begin(), grams.end(), [&](const char* a, const char* b) { return text_of(a) == text_of(b); }),
      grams.end());
  groups_.has_one_table = grams.size() <= 16;
  for (std::size_t rank = 0; rank < grams.size(); ++rank) {
    const std::size_t group = rank * (groups_.has_one_table ? 8 : Groups::count) / grams.size();
    ByteSequences& places = groups_.tables[group / 8];
    for (unsigned index = 0; index < places.size(); ++index) {
      if (index >= shape_.width) {
        places[index].add_range(group % 8, 0, UINT8_MAX);
        continue;
      }
      const char c = grams[rank][index];
      places[index].add(group % 8, c);
      if (shape_.ignore_case && is_letter(c)) places[index].add(group % 8, c ^ 0x20);
    }
  }
}

std::size_t GramFilter::find(const char* block, std::size_t size, std::uint16_t* offsets) const {
  static const auto aligned = JFR_BEST_TARGET(find_aligned_grams);
  static const auto any = JFR_BEST_TARGET(find_any_grams);
  return shape_.stride == 1 ? any(block, size, groups_, hash_, slots_.data(), offsets)
                            : aligned(block, size, hash_, slots_.data(), offsets);
}

}  // namespace jfr::filters
#endif
