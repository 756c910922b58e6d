#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jfr/bytes.hpp"

namespace jfr::filters {

// In a set of bytes, this stands for all that are not ASCII.
inline constexpr std::string_view beyond_ascii = "\x80";
inline const std::string digits = "0123456789";
inline const std::string hex_digits = digits + "ABCDEFabcdef";
inline const std::string capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
inline const std::string letters = capitals + "abcdefghijklmnopqrstuvwxyz";

struct BytePattern {
  enum class Kind : std::uint8_t {
    sequence,  // A byte of each of up to three sets, in a row.
    run,       // `length` bytes of the one set, in a row. That is ASCII.
    apart,     // One character and later another, with no control character between them.
  };

  static BytePattern run(std::string set, unsigned length) { return {{std::move(set)}, Kind::run, length}; }
  static BytePattern apart(char first, char last) { return {{{first}, {last}}, Kind::apart}; }

  std::vector<std::string> sets;
  Kind kind = Kind::sequence;
  unsigned length = 0;  // At most 16.
};

// Finds a few such patterns in one vector pass. It misses none, and may find some that are not there.
class BytePatterns {
 public:
  void add(const BytePattern& pattern, std::uint64_t tags);

  // Sets a bit in `marks` for a byte of each match, and returns their tags. The bytes must have `read_padding`.
  std::uint64_t find(Bytes padded, std::uint64_t* marks) const;

  using Table = std::array<std::uint8_t, 16>;

  // Eight sequences, a bit for each. At each of three places, the tables give those that allow a byte's low half and
  // its high half.
  struct Sequences {
    static constexpr std::size_t places = 3;
    alignas(16) std::array<std::array<Table, 2>, places> halves{};
    std::array<std::uint64_t, 8> tags{};
  };
  struct Run {
    alignas(16) Table rows{};  // For each low half of a byte, a bit for each high half.
    int length = 0;
    std::uint64_t tags = 0;
  };
  struct Apart {
    std::uint8_t first = 0;
    std::uint8_t last = 0;
    std::uint64_t tags = 0;
  };

 private:
  void add_sequence(const std::vector<std::string>& sets, std::uint64_t tags);

  std::vector<std::vector<std::string>> sequence_sets_;
  std::vector<Sequences> sequences_;
  std::vector<Run> runs_;
  std::vector<Apart> aparts_;
};

}  // namespace jfr::filters
