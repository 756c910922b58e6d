#include "filters/text/byte_patterns.hpp"

#include <algorithm>
#include <bit>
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

using Block = hn::CappedTag<std::uint8_t, 64>;
using Vector = hn::Vec<Block>;
constexpr std::size_t lanes = hn::MaxLanes(Block());

HWY_INLINE Vector look_up(const BytePatterns::Table& table, Vector indices) {
#if HWY_TARGET == HWY_SCALAR  // A single lane cannot hold a table.
  return hn::Set(Block(), table[hn::GetLane(indices)]);
#else
  return hn::TableLookupBytes(hn::LoadDup128(Block(), table.data()), indices);
#endif
}

// A bit for each of the 64 bytes at `text` whose vector passes `test(address)`.
template <class Test>
HWY_INLINE std::uint64_t bits_where(const std::uint8_t* text, Test test) {
  std::uint64_t all = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < 64; at += lanes) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(Block(), test(text + at), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << at;
  }
  return all;
}

HWY_INLINE std::uint64_t mark_sequences(const BytePatterns::Sequences& sequences, Bytes text, std::uint64_t* marks) {
  const Block bytes;
  Vector seen = hn::Zero(bytes);
  for (std::size_t word = 0; word * 64 < text.size(); ++word) {
    marks[word] |= ~bits_where(text.data() + word * 64, [&](const std::uint8_t* at) HWY_ATTR {
      Vector allowed = hn::Set(bytes, UINT8_MAX);
#pragma GCC unroll 3
      for (const auto& [low, high] : sequences.halves) {
        const Vector loaded = hn::LoadU(bytes, at++);
        allowed = hn::And(allowed, hn::And(look_up(low, hn::And(loaded, hn::Set(bytes, 15))),
                                           look_up(high, hn::ShiftRight<4>(loaded))));
      }
      seen = hn::Or(seen, allowed);
      return allowed == hn::Zero(bytes);
    });
  }
  std::array<std::uint64_t, 8> parts{};
  hn::StoreU(seen, bytes, reinterpret_cast<std::uint8_t*>(parts.data()));
  std::uint64_t found = 0;
  for (std::size_t part = 0; part * 8 < lanes; ++part) found |= parts[part];
  for (const int half : {32, 16, 8}) found |= found >> half;
  std::uint64_t tags = 0;
  for (found &= UINT8_MAX; found != 0; found &= found - 1) tags |= sequences.tags[std::countr_zero(found)];
  return tags;
}

HWY_INLINE bool mark_runs(const BytePatterns::Run& run, Bytes text, std::uint64_t* marks) {
  alignas(16) static constexpr BytePatterns::Table row_bits{1, 2, 4, 8, 16, 32, 64, 128};
  const Block bytes;
  // Each step at most doubles the length that a set bit stands for.
  const int second = std::clamp(run.length - 2, 0, 2);
  const int third = std::clamp(run.length - 4, 0, 4);
  const int fourth = std::max(run.length - 8, 0);
  std::uint64_t any = 0;
  int begun = 0;
  for (std::size_t word = 0; word * 64 < text.size(); ++word) {
    const std::uint64_t outside = bits_where(text.data() + word * 64, [&](const std::uint8_t* at) HWY_ATTR {
      const Vector loaded = hn::LoadU(bytes, at);
      return hn::And(look_up(run.rows, hn::And(loaded, hn::Set(bytes, 15))),
                     look_up(row_bits, hn::ShiftRight<4>(loaded))) == hn::Zero(bytes);
    });
    std::uint64_t starts = ~outside & ~outside >> 1;
    starts &= starts >> second;
    starts &= starts >> third;
    starts &= starts >> fourth;
    // A run from the last word is marked there, where it starts.
    const std::uint64_t crosses = begun > 0 && begun + std::countr_zero(outside) >= run.length ? 1 : 0;
    marks[word - crosses] |= crosses << 63;
    any |= crosses;
    begun = std::countl_zero(outside);
    marks[word] |= starts;
    any |= starts;
  }
  return any != 0;
}

// Adding the first characters to the bits of a stretch carries them to its end.
HWY_INLINE bool mark_apart(const BytePatterns::Apart& apart, Bytes text, std::uint64_t* marks) {
  const Block bytes;
  std::uint64_t any = 0;
  std::uint64_t carry = 1;  // These bytes may start in the middle of a text.
  for (std::size_t word = 0; word * 64 < text.size(); ++word) {
    const std::uint8_t* begin = text.data() + word * 64;
    const auto equal = [&](std::uint8_t byte) HWY_ATTR {
      return bits_where(begin,
                        [&](const std::uint8_t* at) HWY_ATTR { return hn::LoadU(bytes, at) == hn::Set(bytes, byte); });
    };
    const auto above = [&](std::uint8_t byte) HWY_ATTR {
      return bits_where(begin,
                        [&](const std::uint8_t* at) HWY_ATTR { return hn::LoadU(bytes, at) > hn::Set(bytes, byte); });
    };
    // A tab counts as printable, and a UTF-16 unit's varint can end in any byte.
    const std::uint64_t stretch = above('\t' - 1) | above(0x7f) << 1 | 1;
    const std::uint64_t firsts = equal(apart.first) | carry;
    const std::uint64_t reached = (((stretch + firsts) ^ stretch) | firsts) & stretch;
    const std::uint64_t lasts = equal(apart.last) & reached;
    carry = reached >> 63;
    marks[word] |= lasts;
    any |= lasts;
  }
  return any != 0;
}

std::uint64_t find_patterns(Bytes text, std::span<const BytePatterns::Sequences> sequences,
                            std::span<const BytePatterns::Run> runs, std::span<const BytePatterns::Apart> aparts,
                            std::uint64_t* marks) {
  std::uint64_t tags = 0;
  for (const BytePatterns::Sequences& eight : sequences) tags |= mark_sequences(eight, text, marks);
  for (const BytePatterns::Run& run : runs) tags |= mark_runs(run, text, marks) ? run.tags : 0;
  for (const BytePatterns::Apart& apart : aparts) tags |= mark_apart(apart, text, marks) ? apart.tags : 0;
  return tags;
}

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr::filters {

void BytePatterns::add(const BytePattern& pattern, std::uint64_t tags) {
  if (pattern.kind == BytePattern::Kind::sequence) return add_sequence(pattern.sets, tags);
  if (pattern.kind == BytePattern::Kind::apart)
    return aparts_.push_back({as_bytes(pattern.sets[0])[0], as_bytes(pattern.sets[1])[0], tags});
  Run run{.length = static_cast<int>(pattern.length)};
  for (const std::uint8_t byte : as_bytes(pattern.sets[0])) run.rows[byte & 15] |= 1 << (byte >> 4);
  const auto twin = std::ranges::find_if(
      runs_, [&](const Run& other) { return other.rows == run.rows && other.length == run.length; });
  (twin == runs_.end() ? runs_.emplace_back(run) : *twin).tags |= tags;
}

void BytePatterns::add_sequence(const std::vector<std::string>& sets, std::uint64_t tags) {
  const std::size_t index = std::ranges::find(sequence_sets_, sets) - sequence_sets_.begin();
  if (index == sequence_sets_.size()) sequence_sets_.push_back(sets);
  sequences_.resize(std::max(sequences_.size(), index / 8 + 1));
  Sequences& eight = sequences_[index / 8];
  eight.tags[index % 8] |= tags;
  for (std::size_t place = 0; place < Sequences::places; ++place) {
    auto& [low, high] = eight.halves[place];
    const auto allow = [&](unsigned first, unsigned last) {
      for (unsigned byte = first; byte <= last; ++byte) {
        low[byte & 15] |= 1 << index % 8;
        high[byte >> 4] |= 1 << index % 8;
      }
    };
    if (place >= sets.size()) allow(0, UINT8_MAX);
    for (const std::uint8_t byte : place < sets.size() ? as_bytes(sets[place]) : Bytes())
      allow(byte, byte > 0x7f ? UINT8_MAX : byte);
  }
}

std::uint64_t BytePatterns::find(Bytes padded, std::uint64_t* marks) const {
  static const auto best = JFR_BEST_TARGET(find_patterns);
  return best(padded, sequences_, runs_, aparts_, marks);
}

}  // namespace jfr::filters
#endif
