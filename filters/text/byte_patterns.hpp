#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "filters/text/byte_classes.hpp"
#include "filters/text/characters.hpp"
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
  unsigned length = 0;  // From 2 to 16.
};

// Finds exactly the runs that a pattern of that kind describes.
struct RunFinder {
  explicit RunFinder(const BytePattern& pattern);

  // The first from `at` on, as far as it goes; empty if there is none. The text must have `read_padding`.
  Span next(std::string_view padded, std::size_t at = 0) const;

  bool operator==(const RunFinder&) const = default;

  alignas(16) ByteClasses::Table rows{};  // For each low half of a byte, a bit for each high half.
  int length = 0;
};

// Finds a few such patterns in one vector pass. It misses none, and may find some that are not there.
class BytePatterns {
 public:
  void add(const BytePattern& pattern, std::uint64_t tags);

  // Sets a bit in `marks` for a byte of each match, and returns their tags. The bytes must have `read_padding`.
  std::uint64_t find(Bytes padded, std::uint64_t* marks) const;

  struct Sequences {
    ByteSequences eight;
    std::array<std::uint64_t, 8> tags{};
  };
  struct Run {
    RunFinder finder;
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
