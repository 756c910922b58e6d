#include "libjfr/writing/edits.hpp"

#include <algorithm>
#include <tuple>

#include "libjfr/encoding/encode.hpp"

namespace jfr {

void Edits::replace(Bytes stored, Bytes encoded) {
  changes_.push_back({stored, encoded_.size(), encoded_.size() + encoded.size()});
  encoded_.append(encoded);
}

void Edits::replace_text(Bytes stored, std::string_view text) {
  const std::size_t begin = encoded_.size();
  put_string(encoded_, text);
  changes_.push_back({stored, begin, encoded_.size()});
}

void Edits::apply(Bytes original, Buffer& out) {
  std::sort(changes_.begin(), changes_.end(), [](const Change& left, const Change& right) {
    return std::tuple(left.stored.data(), right.stored.size(), left.begin) <
           std::tuple(right.stored.data(), left.stored.size(), right.begin);
  });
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
