// Looks bytes up in ByteClasses. Highway includes this once for each kind of processor, after its own header.

#if defined(JFR_BYTE_CLASSES_VECTOR) == defined(HWY_TARGET_TOGGLE)
#ifdef JFR_BYTE_CLASSES_VECTOR
#undef JFR_BYTE_CLASSES_VECTOR
#else
#define JFR_BYTE_CLASSES_VECTOR
#endif

#include "filters/text/byte_classes.hpp"

HWY_BEFORE_NAMESPACE();
namespace jfr::filters::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Block = hn::CappedTag<std::uint8_t, 64>;
using Vector = hn::Vec<Block>;
constexpr std::size_t lanes = hn::MaxLanes(Block());

HWY_INLINE Vector look_up(const ByteClasses::Table& table, Vector indices) {
#if HWY_TARGET == HWY_SCALAR  // A single lane cannot hold a table.
  return hn::Set(Block(), table[hn::GetLane(indices)]);
#else
  return hn::TableLookupBytes(hn::LoadDup128(Block(), table.data()), indices);
#endif
}

HWY_INLINE Vector classes_of(const ByteClasses& classes, Vector text) {
  const Block bytes;
#if HWY_TARGET == HWY_AVX3_DL
  return Vector{_mm512_permutex2var_epi8(hn::Load(bytes, &classes.by_byte[0]).raw,
                                         hn::Min(text, hn::Set(bytes, 0x7f)).raw,
                                         hn::Load(bytes, &classes.by_byte[64]).raw)};
#else
  return hn::And(look_up(classes.by_low_half, hn::And(text, hn::Set(bytes, 15))),
                 look_up(classes.by_high_half, hn::ShiftRight<4>(text)));
#endif
}

// For each lane, the sequences that may start there.
HWY_INLINE Vector sequences_at(const ByteSequences& sequences, const std::uint8_t* at) {
  const Block bytes;
  return hn::And(
      hn::And(classes_of(sequences[0], hn::LoadU(bytes, at)), classes_of(sequences[1], hn::LoadU(bytes, at + 1))),
      classes_of(sequences[2], hn::LoadU(bytes, at + 2)));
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

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
