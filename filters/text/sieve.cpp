#include "filters/text/sieve.hpp"

#include <bit>

#include "filters/text/characters.hpp"

namespace jfr::filters {
namespace {

// Blocks overlap by more than the longest word.
constexpr std::size_t block_size = 8 << 10;
constexpr std::size_t block_overlap = 64;
constexpr std::size_t largest_sifted_record = 64 << 10;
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
    const auto add = [&](const BytePattern& pattern) { patterns_.add(pattern, detector_bit(index)); };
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

bool RecordSieve::look_at(Bytes record) {
  const std::uint8_t* end = record.data() + record.size();
  if (end > end_) sift_from(record);
  if (passes(record)) return true;
  std::size_t word = (end - begin_) / 64;
  std::uint64_t marks = word < marks_.size() ? marks_[word] & ~std::uint64_t{0} << (end - begin_) % 64 : 0;
  while (marks == 0 && ++word < marks_.size()) marks = marks_[word];
  next_mark_ = marks == 0 ? end_ : std::min(end_, begin_ + word * 64 + std::countr_zero(marks));
  return false;
}

void RecordSieve::sift_from(Bytes record) {
  const std::uint8_t* first_block = chunk_.data() + (record.data() - chunk_.data()) / block_size * block_size;
  // The block in which the last record ended is sifted already.
  const std::size_t kept = !unsifted_ && first_block < end_ ? (end_ - first_block) / 64 : 0;
  marks_.erase(marks_.begin(), marks_.end() - static_cast<std::ptrdiff_t>(kept));
  begin_ = first_block;
  end_ = begin_ + kept * 64;
  unsifted_ = record.size() > largest_sifted_record || (earlier_ == nullptr && detectors_.passes_all()) ||
              (known_ != nullptr && known_->passes_all());
  if (unsifted_) return void(end_ = record.data() + record.size());
  while (end_ < record.data() + record.size()) {
    const Bytes rest = chunk_.subspan(end_ - chunk_.data());
    const Bytes block = rest.first(std::min(block_size + block_overlap, rest.size()));
    const std::size_t size = std::min(block_size, rest.size());
    const auto words = static_cast<std::ptrdiff_t>((size + 63) / 64);
    if (earlier_ != nullptr)
      earlier_->copy_marks(end_ - chunk_.data(), size, scratch_.marks);
    else
      detectors_.sift(block, scratch_);
    const auto added = marks_.insert(marks_.end(), scratch_.marks.begin(), scratch_.marks.begin() + words);
    if (known_ != nullptr && known_->sift(block, scratch_) != 0)
      std::transform(added, marks_.end(), scratch_.marks.begin(), added, std::bit_or());
    end_ += size;
  }
}

}  // namespace jfr::filters
