#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "libjfr/encoding/buffer.hpp"

namespace jfr::tables {

// Where a value is in its row, as Parquet counts it.
struct Levels {
  bool operator==(const Levels&) const = default;

  std::uint8_t definition = 0;  // One for each structure or value around it that is there, and two for each list.
  std::uint8_t repetition = 0;  // The depth of the list that it continues. 0 starts a row.
};

// The values of one leaf column, as runs of equal ones: a thread's fields cost nothing for as long as it stays the
// same.
class LeafValues {
 public:
  struct Run {
    std::int64_t value = 0;  // A number's bits, microseconds, or the index of a text. 0 for null.
    std::uint32_t count = 1;
    Levels levels;
  };

  [[gnu::always_inline]] void add(std::int64_t value, Levels levels, std::uint32_t count = 1) {
    if (!runs_.empty() && runs_.back().value == value && runs_.back().levels == levels) {
      runs_.back().count += count;
    } else {
      // In place: copying a run that was just put together stalls on its narrow stores.
      Run& run = runs_.emplace_back();
      run.value = value;
      run.count = count;
      run.levels = levels;
    }
  }

  // Returns the text's index, from 1, which any number of values can have.
  std::int64_t keep_text(std::string_view text) {
    text_.append(text);
    ends_.push_back(text_.size());
    return static_cast<std::int64_t>(ends_.size());
  }

  void append(const LeafValues& other) {
    const auto shift = static_cast<std::int64_t>(other.ends_.empty() ? 0 : ends_.size());
    const std::size_t first = runs_.size();
    runs_.insert(runs_.end(), other.runs_.begin(), other.runs_.end());
    for (std::size_t at = first; shift != 0 && at < runs_.size(); ++at)
      runs_[at].value += runs_[at].value != 0 ? shift : 0;
    const auto added = ends_.insert(ends_.end(), other.ends_.begin(), other.ends_.end());
    std::for_each(added, ends_.end(), [size = text_.size()](std::size_t& end) { end += size; });
    text_.append(other.text_.text());
  }

  // So that a row group need not move as it grows. Pages that are never written take no memory.
  void reserve_like(const LeafValues& other) {
    runs_.reserve(other.runs_.size() * 9 / 8);
    ends_.reserve(other.ends_.size() * 9 / 8);
    text_.reserve(other.text_.size() * 9 / 8);
  }

  const std::vector<Run>& runs() const { return runs_; }
  std::size_t text_count() const { return ends_.size(); }
  std::string_view text(std::int64_t index) const {
    const std::size_t begin = index > 1 ? ends_[index - 2] : 0;
    return {text_.text().data() + begin, ends_[index - 1] - begin};
  }
  std::size_t bytes() const { return runs_.size() * sizeof(Run) + ends_.size() * sizeof(std::size_t) + text_.size(); }

 private:
  std::vector<Run> runs_;
  Buffer text_;
  std::vector<std::size_t> ends_;
};

// Rows by column, with the leaves in the order of the schema.
struct Batch {
  explicit Batch(std::size_t leaf_count) : leaves(leaf_count) {}

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const LeafValues& leaf : leaves) total += leaf.bytes();
    return total;
  }

  std::vector<LeafValues> leaves;
  std::size_t rows = 0;
};

// Nine bytes, as a wide integer's text.
inline std::string wide_integer_bytes(__int128 number) {
  std::string bytes(9, '\0');
  for (std::size_t at = bytes.size(); at-- > 0; number >>= 8) bytes[at] = static_cast<char>(number);
  return bytes;
}

}  // namespace jfr::tables
