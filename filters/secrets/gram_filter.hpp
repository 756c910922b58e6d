#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "jfr/bytes.hpp"

namespace jfr::filters {

// A Bloom filter over runs of one to four bytes, which vector code tests at many positions of a text at once.
class GramFilter {
 public:
  static constexpr std::size_t max_block = 1024;  // The most positions that one call tests.
  static constexpr std::size_t overread = 48;     // Bytes past a block that are loaded. They cause no miss.

  struct Shape {
    unsigned width = 4;   // Bytes in a gram.
    unsigned stride = 1;  // 1 tests every position, 4 every fourth.
    bool ignore_case = false;
  };

  GramFilter(Shape shape, std::size_t gram_count);

  void add(const char* gram);

  // Stores the offsets below `size` at which an added gram may start, in order, and returns how many there are.
  std::size_t find(const char* block, std::size_t size, std::uint16_t* offsets) const;

  // A gram's bit is `((gram | fold) & mask) * multiplier >> shift`.
  struct Hash {
    static constexpr std::uint32_t multiplier = 0x9e3779b1;
    std::uint32_t fold;
    std::uint32_t mask;
    int shift;
  };

 private:
  Shape shape_;
  Hash hash_;
  std::vector<std::uint32_t> bits_;
};

// Whether bytes that have `read_padding` hold one of these.
bool has_either(Bytes padded, char first, char second);

}  // namespace jfr::filters
