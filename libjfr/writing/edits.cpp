#include "libjfr/writing/edits.hpp"

#include <algorithm>
#include <tuple>

#include "libjfr/encoding/encode.hpp"

namespace jfr {

void Edits::replace(Bytes stored, Bytes encoded) {
  changes_.push_back({stored, encoded_.size(), encoded_.size() + encoded.size()});
  encoded_.append(encoded);
}

void Edits::replace_text(Bytes stored, std::string_view text, std::string_view more) {
  const std::size_t begin = encoded_.size();
  put_string_header(encoded_, text.size() + more.size());
  encoded_.append(text);
  encoded_.append(more);
  // Member by member: copying a freshly built struct stalls on the stores that built it.
  Change& change = changes_.emplace_back();
  change.stored = stored;
  change.begin = begin;
  change.end = encoded_.size();
}

void Edits::apply(Bytes original, Buffer& out) {
  const auto goes_before = [](const Change& left, const Change& right) {
    return std::tuple(left.stored.data(), right.stored.size(), left.begin) <
           std::tuple(right.stored.data(), left.stored.size(), right.begin);
  };
  if (!std::is_sorted(changes_.begin(), changes_.end(), goes_before))
    std::sort(changes_.begin(), changes_.end(), goes_before);
  const std::uint8_t* copied = original.data();
  for (const Change& change : changes_) {
    if (change.stored.data() < copied) continue;
    out.append(Bytes(copied, change.stored.data()));
    out.append(encoded_.bytes().subspan(change.begin, change.end - change.begin));
    copied = change.stored.data() + change.stored.size();
  }
  out.append(Bytes(copied, original.data() + original.size()));
  changes_.clear();
  encoded_.clear();
}

}  // namespace jfr
