#include "filters/text/marks.hpp"

#include "filters/text/escapes.hpp"

namespace jfr::filters {

void mark_escapes(Bytes stored, bool at_signs, Marks& marks) {
  const std::string_view text = as_text(stored);
  std::array<std::uint16_t, GramFilter::max_block> offsets;
  for (std::size_t block = 0; block < text.size(); block += offsets.size()) {
    const std::size_t count =
        find_escape_signs(&text[block], std::min(offsets.size(), text.size() - block), at_signs, offsets.data());
    for (const std::uint16_t offset : std::span(offsets).first(count)) {
      const std::size_t at = block + offset;
      if (text[at] == '@' || escape_at(text, at, Escapes::all).size > 0) marks.push_back({at, at + 1, 0});
    }
  }
}

Bytes Sieve::next_block(Bytes record) {
  // Where few records are asked about, searching the others would only cost time.
  const std::size_t size = std::clamp(4 * std::exchange(asked_, 0), record.size(), most_marked_bytes);
  begin_ = record.data();
  end_ = begin_ + std::min<std::size_t>(size, chunk_end_ - begin_);
  marks_.clear();
  return {begin_, end_};
}

void Sieve::sort_marks() {
  std::sort(marks_.begin(), marks_.end(), [](const auto& left, const auto& right) { return left.begin < right.begin; });
  marks_.push_back({SIZE_MAX, SIZE_MAX, 0});
  next_ = marks_.data();
}

}  // namespace jfr::filters
