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

// And this must follow that.
#include "filters/text/byte_classes_vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace jfr::filters::HWY_NAMESPACE {

HWY_INLINE std::uint64_t mark_sequences(const BytePatterns::Sequences& sequences, Bytes text, std::uint64_t* marks) {
  const Block bytes;
  Vector seen = hn::Zero(bytes);
  std::uint64_t any = 0;
  for (std::size_t word = 0; word * 64 < text.size(); ++word) {
    __builtin_prefetch(text.data() + word * 64 + 2048);
    const std::uint64_t starts = ~bits_where(text.data() + word * 64, [&](const std::uint8_t* at) HWY_ATTR {
      const Vector allowed = sequences_at(sequences.eight, at);
      seen = hn::Or(seen, allowed);
      return allowed == hn::Zero(bytes);
    });
    marks[word] |= starts;
    any |= starts;
  }
  if (any == 0) return 0;
  std::array<std::uint64_t, 8> parts{};
  hn::StoreU(seen, bytes, reinterpret_cast<std::uint8_t*>(parts.data()));
  std::uint64_t found = 0;
  for (std::size_t part = 0; part * 8 < lanes; ++part) found |= parts[part];
  for (const int half : {32, 16, 8}) found |= found >> half;
  std::uint64_t tags = 0;
  for (found &= UINT8_MAX; found != 0; found &= found - 1) tags |= sequences.tags[std::countr_zero(found)];
  return tags;
}

HWY_INLINE std::uint64_t members_at(const RunFinder& run, const std::uint8_t* text) {
  alignas(16) static constexpr ByteClasses::Table row_bits{1, 2, 4, 8, 16, 32, 64, 128};
  const Block bytes;
  return ~bits_where(text, [&](const std::uint8_t* at) HWY_ATTR {
    const Vector loaded = hn::LoadU(bytes, at);
    return hn::And(look_up(run.rows, hn::And(loaded, hn::Set(bytes, 15))),
                   look_up(row_bits, hn::ShiftRight<4>(loaded))) == hn::Zero(bytes);
  });
}

// Of the runs that fit into these bits. Each step at most doubles the length that a set bit stands for.
HWY_INLINE std::uint64_t run_starts(std::uint64_t members, int length) {
  members &= members >> 1;
  members &= members >> std::clamp(length - 2, 0, 2);
  members &= members >> std::clamp(length - 4, 0, 4);
  return members & members >> std::max(length - 8, 0);
}

HWY_INLINE bool mark_runs(const RunFinder run, Bytes text, std::uint64_t* marks) {
  std::uint64_t any = 0;
  std::uint64_t later = 0;
  for (std::size_t word = (text.size() + 63) / 64; word-- > 0;) {
    const std::uint64_t members = members_at(run, text.data() + word * 64);
    const std::uint64_t starts = run_starts(members, run.length) | run_starts(members >> 32 | later << 32, run.length)
                                                                       << 32;
    marks[word] |= starts;
    any |= starts;
    later = members;
  }
  return any != 0;
}

Span next_run(const RunFinder& run, Bytes text, std::size_t at) {
  constexpr std::size_t stride = 48;  // So that any run fits into some 64 bytes.
  for (; at + run.length <= text.size(); at += stride) {
    const std::uint64_t starts = run_starts(members_at(run, &text[at]), run.length);
    if (starts == 0) continue;
    Span found{at + std::countr_zero(starts), at + std::countr_zero(starts)};
    for (int more = 64; more == 64 && found.end < text.size(); found.end += more)
      more = std::countr_one(members_at(run, &text[found.end]));
    return found.begin + run.length <= text.size() ? Span{found.begin, std::min(found.end, text.size())} : Span{};
  }
  return {};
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
  for (const BytePatterns::Run& run : runs) tags |= mark_runs(run.finder, text, marks) ? run.tags : 0;
  for (const BytePatterns::Apart& apart : aparts) tags |= mark_apart(apart, text, marks) ? apart.tags : 0;
  return tags;
}

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr::filters {

RunFinder::RunFinder(const BytePattern& pattern) : length(static_cast<int>(pattern.length)) {
  for (const std::uint8_t byte : as_bytes(pattern.sets[0])) rows[byte & 15] |= 1 << (byte >> 4);
}

Span RunFinder::next(std::string_view padded, std::size_t at) const {
  static const auto best = JFR_BEST_TARGET(next_run);
  return best(*this, as_bytes(padded), at);
}

void BytePatterns::add(const BytePattern& pattern, std::uint64_t tags) {
  if (pattern.kind == BytePattern::Kind::sequence) return add_sequence(pattern.sets, tags);
  if (pattern.kind == BytePattern::Kind::apart)
    return aparts_.push_back({as_bytes(pattern.sets[0])[0], as_bytes(pattern.sets[1])[0], tags});
  const RunFinder finder(pattern);
  const auto twin = std::ranges::find(runs_, finder, &Run::finder);
  (twin == runs_.end() ? runs_.emplace_back(Run{finder}) : *twin).tags |= tags;
}

void BytePatterns::add_sequence(const std::vector<std::string>& sets, std::uint64_t tags) {
  const std::size_t index = std::ranges::find(sequence_sets_, sets) - sequence_sets_.begin();
  if (index == sequence_sets_.size()) sequence_sets_.push_back(sets);
  sequences_.resize(std::max(sequences_.size(), index / 8 + 1));
  auto& [eight, all_tags] = sequences_[index / 8];
  all_tags[index % 8] |= tags;
  for (std::size_t place = 0; place < eight.size(); ++place) {
    if (place >= sets.size()) eight[place].add_range(index % 8, 0, UINT8_MAX);
    for (const std::uint8_t byte : place < sets.size() ? as_bytes(sets[place]) : Bytes())
      eight[place].add_range(index % 8, byte, byte > 0x7f ? UINT8_MAX : byte);
  }
}

std::uint64_t BytePatterns::find(Bytes padded, std::uint64_t* marks) const {
  static const auto best = JFR_BEST_TARGET(find_patterns);
  return best(padded, sequences_, runs_, aparts_, marks);
}

}  // namespace jfr::filters
#endif
