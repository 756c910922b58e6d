#pragma once

#include <string_view>
#include <vector>

#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// Changes to one event's payload or one constant's value, in any order. `stored` is a part of the original bytes, such
// as Value::stored(). Of changes that overlap, the one that starts first is made; of equal ones, the first given.
class Edits {
 public:
  void replace(Bytes stored, Bytes encoded);
  // For a string in any encoding, from its tag on. `text` and `more` go inline, so a pool entry is not touched.
  void replace_text(Bytes stored, std::string_view text, std::string_view more = {});

  bool empty() const { return changes_.empty(); }

  // Appends `original` with the changes made, and forgets them.
  void apply(Bytes original, Buffer& out);

 private:
  struct Change {
    Bytes stored;
    std::size_t begin;  // In encoded_.
    std::size_t end;
  };

  std::vector<Change> changes_;
  Buffer encoded_;
};

}  // namespace jfr
