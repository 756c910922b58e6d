#pragma once

#include <absl/container/flat_hash_set.h>

#include <bitset>

#include "filters/redaction/compiled_policy.hpp"

namespace jfr::filters {

// The last line of defence. It searches the bytes that are about to be written for every value that was to go
// everywhere: secrets, tokens, names and listed values. It shares no matcher with the editor, so that a fault in one is
// not a fault in both.
class Verifier {
 public:
  // Keeps references to both.
  Verifier(const CompiledPolicy& policy, const KnownValues& learned);

  // Throws if a value is in a text of these records. One in code, in numbers or across two fields is none.
  void verify(Bytes records, const Chunk& chunk) const;

  // The same for plain text, which must have `read_padding`.
  bool finds_value_in(Bytes padded_text) const;

 private:
  struct Sought {
    std::string_view text;
    bool whole_word;
    bool in_code_too;
  };

  const std::uint8_t* next_anchor(const std::uint8_t* begin, const std::uint8_t* end) const;
  bool holds_value(std::string_view text, bool is_code) const;
  void inspect(const Record& record, const Chunk& chunk) const;

  const CompiledPolicy& policy_;
  std::vector<Sought> sought_;   // Sorted.
  std::bitset<1 << 16> starts_;  // The first two bytes of each.
  // Of each value, up to eight ASCII bytes, which every string encoding stores alike.
  absl::flat_hash_set<std::uint64_t> anchors_;
  unsigned anchor_sizes_ = 0;  // A bit for each. With bit 0, a value has no anchor, and every record is decoded.
  // Every `stride_`th position of the bytes is looked up here, by a few bytes that `gram_mask_` picks.
  std::vector<std::uint8_t> grams_;
  std::uint32_t gram_mask_ = 0;
  unsigned stride_ = 1;
};

}  // namespace jfr::filters
