#include "filters/text/sieve.hpp"

#include <utility>

#include "filters/text/characters.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t largest_block = 16 << 10;
constexpr std::size_t longest_word = 32;

// The encodings differ outside ASCII, and on NUL.
std::string_view longest_ascii_part(std::string_view word) {
  Span best;
  for_each_run(
      word, [](char c) { return !is_non_ascii(c) && c != '\0'; },
      [&](Span run) {
        if (run.size() > best.size()) best = run;
      });
  return best.of(word);
}

BytePattern in_any_case(std::string_view word) {
  BytePattern pattern;
  for (const char c : word) pattern.sets.push_back({to_lower(c), is_letter(c) ? static_cast<char>(c & ~0x20) : c});
  return pattern;
}

}  // namespace

Sieve::Sieve(const std::vector<const Needs*>& needs) {
  std::vector<LiteralSet::Literal> words;
  for (std::uint32_t index = 0; index < needs.size(); ++index) {
    const auto add = [&](const BytePattern& pattern) {
      if (!patterns_.add(pattern, detector_bit(index))) unconditional_ |= detector_bit(index);
    };
    if (needs[index]->nothing) unconditional_ |= detector_bit(index);
    std::ranges::for_each(needs[index]->patterns, add);
    for (const std::string_view word : needs[index]->words) {
      const std::string_view part = longest_ascii_part(word);
      if (part.size() >= 3)
        words.push_back({part.substr(part.size() - std::min(part.size(), longest_word)), index});
      else if (any_is(word, is_non_ascii))
        add({{std::string(beyond_ascii)}});
      else if (!part.empty())
        add(in_any_case(part));
      else
        unconditional_ |= detector_bit(index);
    }
  }
  words_ = LiteralSet(words, LiteralSet::Case::ignored);
  // A writer may pad the varint of a UTF-16 unit, and then ASCII is not stored as it is. This asks for no detector.
  patterns_.add({{std::string(beyond_ascii), std::string(1, '\0')}}, 0);
}

DetectorSet Sieve::sift(Bytes padded, Scratch& scratch) const {
  scratch.marks.assign(padded.size() / 64 + 1, 0);
  DetectorSet wanted = unconditional_ | patterns_.find(padded, scratch.marks.data());
  scratch.matches.clear();
  words_.find(padded, scratch.matches);
  for (const LiteralSet::Match& match : scratch.matches) {
    wanted |= detector_bit(match.tag);
    scratch.marks[match.begin / 64] |= std::uint64_t{1} << match.begin % 64;
  }
  return wanted;
}

void RecordSieve::sift_from(Bytes record) {
  begin_ = record.data();
  end_ = begin_ + record.size();
  unsifted_ = sieve_.passes_all() || record.size() > largest_block;
  if (unsifted_) return;
  // Where few records are asked about, searching the others would only cost time.
  const std::size_t size = std::clamp(4 * std::exchange(asked_, 0), record.size(), largest_block);
  end_ = begin_ + std::min<std::size_t>(size, chunk_end_ - begin_);
  sieve_.sift({begin_, end_}, scratch_);
}

}  // namespace jfr::filters
