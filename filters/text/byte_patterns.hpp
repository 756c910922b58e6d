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
inline const std::string capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
inline const std::string letters = capitals + "abcdefghijklmnopqrstuvwxyz";

struct BytePattern {
  enum class Kind : std::uint8_t {
    sequence,  // A byte of each set, in a row.
    run,       // `length` bytes of the one set, in a row.
    apart,     // A byte of the first set and later one of the second, with no control character between them.
  };

  static BytePattern run(std::string set, unsigned length) { return {{std::move(set)}, Kind::run, length}; }
  static BytePattern apart(char first, char last) { return {{{first}, {last}}, Kind::apart}; }

  std::vector<std::string> sets;
  Kind kind = Kind::sequence;
  unsigned length = 0;  // At most 32.
};

// Finds a few such patterns at once, by turning the bytes into one bitmap for each set.
class BytePatterns {
 public:
  // False if there are too many sets to take this one.
  bool add(const BytePattern& pattern, std::uint64_t tags);

  // Sets a bit in `marks` for one byte of each match, and returns their tags. What follows the bytes, which must have
  // `read_padding`, can cause false matches.
  std::uint64_t find(Bytes padded, std::uint64_t* marks) const;

  static constexpr std::size_t most_sets = 40;

  struct Set {
    alignas(16) std::array<std::uint8_t, 16> rows{};  // For each low half of a byte, a bit for each high half.
    bool beyond_ascii = false;

    bool operator==(const Set&) const = default;
  };
  struct Compiled {
    std::vector<std::uint8_t> sets;  // For `apart`, also the printable characters and those beyond ASCII.
    BytePattern::Kind kind;
    unsigned length;
    std::uint64_t tags;
  };

 private:
  std::vector<Set> sets_;
  std::vector<Compiled> patterns_;
};

}  // namespace jfr::filters
