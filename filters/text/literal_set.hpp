#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "filters/text/gram_filter.hpp"
#include "jfr/bytes.hpp"

namespace jfr::filters {

// Finds many fixed strings in any bytes, in time that does not depend on how many there are.
//
// Each literal is filed under one window of up to 32 of its bytes, chosen so that few literals share one. A vector
// pass over the text proposes positions, the window there is looked up, and only the literals under it are compared.
// An automaton would take more than ten bytes for each byte of the literals; this takes about fifty for each literal.
class LiteralSet {
 public:
  struct Literal {
    std::string_view text;  // Not empty. The set keeps a copy.
    std::uint32_t tag = 0;
  };
  struct Match {
    std::size_t begin;
    std::size_t end;
    std::uint32_t tag;
  };
  enum class Case { exact, ignored };

  LiteralSet() = default;
  explicit LiteralSet(const std::vector<Literal>& literals, Case letter_case = Case::exact);

  bool empty() const { return entries_.empty(); }

  // Appends the matches in no particular order. A long literal is not reported where it overlaps its last match.
  void find(std::string_view text, std::vector<Match>& matches) const;
  // The same, and faster, for bytes that have `read_padding`.
  void find(Bytes padded, std::vector<Match>& matches) const;

 private:
  static constexpr std::uint32_t none = ~0U;

  struct Entry {
    std::size_t offset;  // In `texts_`.
    std::uint32_t size;
    std::uint32_t window;  // Its offset in the literal.
    std::uint32_t window_size;
    std::uint32_t tag;
    std::uint32_t next;  // Under the same window.
  };
  struct Bucket {
    std::uint32_t first = none;
    std::uint32_t size = 0;
  };
  // Literals of similar length, which share a filter.
  struct Tier {
    GramFilter filter;
    std::uint64_t window_sizes;  // One bit for each.
  };
  class Search;

  std::uint64_t window_key(const char* window, std::size_t size) const;
  std::uint32_t choose_window(std::string_view literal, std::size_t size) const;
  // Returns the offset of its window.
  std::size_t add(const Literal& literal, std::size_t window_size);

  bool ignore_case_ = false;
  std::string texts_;
  std::vector<Entry> entries_;
  std::vector<Tier> tiers_;
  absl::flat_hash_map<std::uint64_t, Bucket> buckets_;
};

}  // namespace jfr::filters
