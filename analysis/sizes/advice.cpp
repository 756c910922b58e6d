#include <algorithm>

#include "analysis/sizes/sizes.hpp"

namespace jfr {

std::vector<Advice> advise(const Sizes& sizes) {
  std::vector<Advice> advice;
  for (const auto& row : sizes.events) {
    const EventSizes& event = row.second;
    const auto add = [&](std::string_view kind, std::string_view field, std::uint64_t saves, std::string_view text) {
      if (saves > 0) advice.push_back({kind, row.first, field, saves, event.count, text});
    };
    for (const FieldSizes& field : event.fields) {
      add("negative-default", field.name, field.savings.zero_default,
          "Use 0 as the default: a negative long costs 9 bytes and a negative int 5, where 0 costs 1.");
      add("negative-values", field.name, field.savings.zigzag,
          "Zigzag-encode it: a negative long costs 9 bytes and a negative int 5, however small it is.");
      add("absolute-clock", field.name, field.savings.difference,
          "Store a difference, such as from the previous reading: an absolute clock reading costs more.");
      add("repeated-strings", field.name, field.savings.pooling,
          "Repeated strings are stored inline each time: store a small number, or text that the JVM pools.");
      add("mask-order", field.name, field.masks.bytes() - std::min(field.masks.bytes(), field.masks.bytes_reordered()),
          "Put the commonest flags in the lowest bits: each seven bits up to the highest one set cost a byte.");
    }
    const std::uint64_t as_masks =
        event.mask_bytes - event.wide_masks.count() * event.mask_width + event.wide_masks.bytes_reordered();
    add("booleans", {}, event.boolean_bytes - as_masks,
        event.mask_width > 1
            ? "Pack the booleans into a mask, the commonest flags in the lowest bits: a byte of it holds seven."
            : "Pack the booleans into a mask: each costs a byte, and one byte of a mask holds seven.");
  }
  std::stable_sort(advice.begin(), advice.end(),
                   [](const Advice& left, const Advice& right) { return left.saves > right.saves; });
  return advice;
}

}  // namespace jfr
