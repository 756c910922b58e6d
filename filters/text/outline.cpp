#include "filters/text/outline.hpp"

#include <bit>

#include "libjfr/encoding/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/text/outline.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace jfr::filters::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Outline draw_outline(Bytes stored) {
  const hn::CappedTag<std::uint8_t, 64> bytes;
  const auto all = [&](std::uint8_t byte) { return hn::Set(bytes, byte); };
  std::size_t separators_end = 0;
  std::uint64_t slashes = 0;
  std::uint64_t beyond_ascii = 0;
  for (std::size_t at = 0; at < stored.size(); at += hn::Lanes(bytes)) {
    const std::uint64_t inside = UINT64_MAX >> (64 - std::min(stored.size() - at, hn::Lanes(bytes)));
    const auto lanes_of = [&](auto mask) {
      std::uint64_t lanes = 0;
      hn::StoreMaskBits(bytes, mask, reinterpret_cast<std::uint8_t*>(&lanes));
      return lanes & inside;
    };
    const auto text = hn::LoadU(bytes, stored.data() + at);
    // `:` and `>` differ in one bit.
    const std::uint64_t separators = lanes_of(
        hn::Or(hn::Or(text == all('.'), hn::Or(text, all(4)) == all('>')), hn::Or(text == all('@'), text == all('%'))));
    separators_end = separators != 0 ? at + std::bit_width(separators) : separators_end;
    slashes |= lanes_of(text == all('/'));
    beyond_ascii |= lanes_of(text > all(0x7f));
  }
  return {separators_end, slashes != 0, beyond_ascii == 0};
}

}  // namespace jfr::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace jfr::filters {

Outline outline_of(Bytes stored) {
  static const auto best = JFR_BEST_TARGET(draw_outline);
  return best(stored);
}

}  // namespace jfr::filters
#endif
