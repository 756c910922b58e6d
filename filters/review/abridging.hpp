#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>

#include "filters/review/review.hpp"
#include "filters/text/pseudonyms.hpp"
#include "libjfr/encoding/text_hash.hpp"

// Makes a review short enough to be read. Each returns what it has left out, by place.
namespace jfr::filters {

// Each row is one line of a text, with one suspect in it or none.
struct SuspectRow {
  Review::Row row;
  std::size_t suspect_size = 0;
};

// Rows that are alike. A group shows its most suspicious text, and of those the most frequent, in whichever order they
// come. It keeps a reference to `reserved`.
class RowGroups {
 public:
  explicit RowGroups(const ReservedTexts& reserved) : reserved_(reserved) {}

  void add_change(Review::Row row);
  void add_remaining(SuspectRow line);

  std::vector<SuspectRow> take_sorted();

 private:
  struct Group {
    SuspectRow shown;
    std::uint64_t count = 0;
    std::uint64_t rows = 0;
    bool varies = false;
  };

  void add(const std::string& shape, SuspectRow line);

  const ReservedTexts& reserved_;
  absl::flat_hash_map<std::string, Group, TextHash> groups_;
};

std::vector<Review::Rest> abridge_changes(RowGroups& changes, std::vector<Review::Row>& rows);
std::vector<Review::Rest> abridge_remaining(RowGroups& lines, std::vector<Review::Row>& rows);

// The largest first.
std::vector<Review::Rest> sorted_rests(const std::map<std::string, std::uint64_t>& counts);

}  // namespace jfr::filters
