#include "filters/text/byte_patterns.hpp"

#include <algorithm>
#include <span>

#include "libjfr/encoding/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/text/byte_patterns.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace jfr::filters::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The bitmaps of 4 KB of text, and of the 64 bytes after them, fit the fastest cache.
constexpr std::size_t tile_words = 64;
using Bitmaps = std::array<std::array<std::uint64_t, tile_words + 1>, BytePatterns::most_sets>;

// One word of each set's bitmap.
HWY_INLINE void classify(const std::uint8_t* text, std::span<const BytePatterns::Set> sets, Bitmaps& bitmaps,
                         std::size_t word) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  for (std::size_t index = 0; index < sets.size(); ++index) {
    std::uint64_t bits = 0;
    for (unsigned at = 0; at < 64; ++at) {
      const bool member =
          text[at] > 0x7f ? sets[index].beyond_ascii : (sets[index].rows[text[at] & 15] >> (text[at] >> 4) & 1) != 0;
      bits |= static_cast<std::uint64_t>(member) << at;
    }
    bitmaps[index][word] = bits;
  }
#else
  const hn::CappedTag<std::uint8_t, 64> bytes;
  constexpr std::size_t lanes = hn::MaxLanes(bytes);
  alignas(16) static constexpr std::array<std::uint8_t, 16> row_bits{1, 2, 4, 8, 16, 32, 64, 128};
  const auto bits_of = [&](auto mask, std::size_t part) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(bytes, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits << part * lanes;
  };
  std::array<hn::Vec<decltype(bytes)>, 64 / lanes> low;
  std::array<hn::Vec<decltype(bytes)>, 64 / lanes> row;
  std::uint64_t high = 0;
#pragma GCC unroll 4
  for (std::size_t part = 0; part < low.size(); ++part) {
    const auto loaded = hn::LoadU(bytes, text + part * lanes);
    low[part] = hn::And(loaded, hn::Set(bytes, 15));
    row[part] = hn::TableLookupBytes(hn::LoadDup128(bytes, row_bits.data()), hn::ShiftRight<4>(loaded));
    high |= bits_of(row[part] == hn::Zero(bytes), part);
  }
  for (std::size_t index = 0; index < sets.size(); ++index) {
    const auto rows = hn::LoadDup128(bytes, sets[index].rows.data());
    std::uint64_t outside = 0;
#pragma GCC unroll 4
    for (std::size_t part = 0; part < low.size(); ++part)
      outside |= bits_of(hn::And(hn::TableLookupBytes(rows, low[part]), row[part]) == hn::Zero(bytes), part);
    bitmaps[index][word] = ~outside | (sets[index].beyond_ascii ? high : 0);
  }
#endif
}

// Marks where a sequence or a run starts, from `word` on and for as long as whole vectors are left.
template <class Tag>
HWY_INLINE bool mark_starts(Tag tag, const BytePatterns::Compiled& pattern, const Bitmaps& bitmaps, std::size_t& word,
                            std::size_t words, std::uint64_t* marks) {
  auto any = hn::Zero(tag);
  for (; word + hn::Lanes(tag) <= words; word += hn::Lanes(tag)) {
    const auto later = [](auto here, auto next, int by) {
      return hn::Or(hn::ShiftRightSame(here, by), hn::ShiftLeftSame(next, 64 - by));
    };
    const std::uint64_t* bits = &bitmaps[pattern.sets[0]][word];
    auto starts = hn::LoadU(tag, bits);
    auto next = hn::LoadU(tag, bits + 1);
    for (unsigned covered = 1; covered < pattern.length;) {
      const auto by = static_cast<int>(std::min(covered, pattern.length - covered));
      starts = hn::And(starts, later(starts, next, by));
      next = hn::And(next, hn::ShiftRightSame(next, by));
      covered += by;
    }
    for (int step = 1; step < std::ssize(pattern.sets); ++step) {
      bits = &bitmaps[pattern.sets[step]][word];
      starts = hn::And(starts, later(hn::LoadU(tag, bits), hn::LoadU(tag, bits + 1), step));
    }
    hn::StoreU(hn::Or(hn::LoadU(tag, marks + word), starts), tag, marks + word);
    any = hn::Or(any, starts);
  }
  return !hn::AllTrue(tag, any == hn::Zero(tag));
}

// Adding the first bytes to the bitmap of a stretch carries them to its end.
HWY_INLINE bool mark_apart(const BytePatterns::Compiled& pattern, const Bitmaps& bitmaps, std::size_t words,
                           std::uint64_t carry, std::uint64_t* marks) {
  std::uint64_t any = 0;
  for (std::size_t word = 0; word < words; ++word) {
    const std::uint64_t firsts = bitmaps[pattern.sets[0]][word] | carry;
    const std::uint64_t high = bitmaps[pattern.sets[3]][word];
    // A UTF-16 unit's varint can end in any byte.
    const std::uint64_t stretch = bitmaps[pattern.sets[2]][word] | high | high << 1 | 1;
    const std::uint64_t reached = (((stretch + firsts) ^ stretch) | firsts) & stretch;
    const std::uint64_t lasts = bitmaps[pattern.sets[1]][word] & reached;
    marks[word] |= lasts;
    any |= lasts;
    carry = reached >> 63;
  }
  return any != 0;
}

std::uint64_t find_patterns(Bytes text, std::span<const BytePatterns::Set> sets,
                            std::span<const BytePatterns::Compiled> patterns, std::uint64_t* marks) {
  Bitmaps bitmaps;
  std::uint64_t tags = 0;
  const std::size_t all_words = (text.size() + 63) / 64;
  for (std::size_t first = 0; first < all_words; first += tile_words) {
    const std::size_t words = std::min(tile_words, all_words - first);
    const std::size_t readable = std::min(words + 1, all_words - first);
    for (std::size_t word = 0; word < readable; ++word) {
      __builtin_prefetch(text.data() + (first + word + tile_words) * 64);
      classify(text.data() + (first + word) * 64, sets, bitmaps, word);
    }
    for (std::size_t index = 0; readable == words && index < sets.size(); ++index) bitmaps[index][words] = 0;
    for (const BytePatterns::Compiled& pattern : patterns) {
      bool found = false;
      if (pattern.kind == BytePattern::Kind::apart) {
        // A stretch that began in the last tile is taken to hold the first byte.
        found = mark_apart(pattern, bitmaps, words, first > 0 ? 1 : 0, marks + first);
      } else {
        std::size_t word = 0;
        if (words >= 4)
          found = mark_starts(hn::ScalableTag<std::uint64_t>(), pattern, bitmaps, word, words, marks + first);
        found |= mark_starts(hn::CappedTag<std::uint64_t, 1>(), pattern, bitmaps, word, words, marks + first);
      }
      tags |= found ? pattern.tags : 0;
    }
  }
  return tags;
}

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr::filters {

bool BytePatterns::add(const BytePattern& pattern, std::uint64_t tags) {
  std::vector<std::string> members = pattern.sets;
  if (pattern.kind == BytePattern::Kind::apart) {
    std::string printable = "\t\x1a\x7f";
    for (char c = ' '; c <= '~'; ++c) printable += c;
    members.insert(members.end(), {printable, std::string(beyond_ascii)});
  }
  if (sets_.size() + members.size() > most_sets) return false;
  Compiled compiled{{}, pattern.kind, pattern.length, tags};
  for (const std::string& bytes : members) {
    Set set;
    for (const std::uint8_t byte : as_bytes(bytes)) {
      if (byte > 0x7f)
        set.beyond_ascii = true;
      else
        set.rows[byte & 15] |= 1 << (byte >> 4);
    }
    compiled.sets.push_back(std::ranges::find(sets_, set) - sets_.begin());
    if (compiled.sets.back() == sets_.size()) sets_.push_back(set);
  }
  const auto twin = std::ranges::find_if(patterns_, [&](const Compiled& other) {
    return other.sets == compiled.sets && other.kind == compiled.kind && other.length == compiled.length;
  });
  if (twin == patterns_.end())
    patterns_.push_back(std::move(compiled));
  else
    twin->tags |= tags;
  return true;
}

std::uint64_t BytePatterns::find(Bytes padded, std::uint64_t* marks) const {
  static const auto best = JFR_BEST_TARGET(find_patterns);
  return best(padded, sets_, patterns_, marks);
}

}  // namespace jfr::filters
#endif
