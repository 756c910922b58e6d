#pragma once

#include <map>

#include "filters/review/review.hpp"
#include "filters/text/pseudonyms.hpp"

// Makes a review short enough to be read. Each returns what it has left out, by place.
namespace jfr::filters {

std::vector<Review::Rest> abridge_changes(std::vector<Review::Row>& rows, const ReservedTexts& reserved);

// Each row is one line of a text, with one suspect in it or none.
struct SuspectRow {
  Review::Row row;
  std::size_t suspect_size = 0;
};
std::vector<Review::Rest> abridge_remaining(std::vector<SuspectRow> lines, const ReservedTexts& reserved,
                                            std::vector<Review::Row>& rows);

// The largest first.
std::vector<Review::Rest> sorted_rests(const std::map<std::string, std::uint64_t>& counts);

}  // namespace jfr::filters
