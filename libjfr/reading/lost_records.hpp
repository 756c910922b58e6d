#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "jfr/bytes.hpp"
#include "jfr/error.hpp"

namespace jfr {

// What a record's content says of it.
struct RecordFit {
  enum Kind : std::uint8_t { exact, unexplained, broken };

  std::size_t size;
  Kind kind;
};

// The parts of `records` that salvage leaves out, in order. `judge(bytes)` gives the RecordFit of the first record of
// those bytes, or throws DecodeError if its size is impossible. Reading then goes on at the next of `known_starts`.
template <class Judge>
std::vector<Bytes> lost_records(Bytes records, std::vector<const std::uint8_t*> known_starts, Judge judge) {
  known_starts.push_back(std::to_address(records.end()));
  std::sort(known_starts.begin(), known_starts.end());
  std::vector<Bytes> lost;
  const std::uint8_t* start = records.data();
  for (const std::uint8_t* end : known_starts) {
    Bytes rest(std::exchange(start, end), end);
    std::vector<Bytes> broken;
    std::vector<Bytes> inexact;
    try {
      while (!rest.empty()) {
        const RecordFit fit = judge(rest);
        if (fit.kind == RecordFit::broken) broken.push_back(rest.first(fit.size));
        if (fit.kind != RecordFit::exact) inexact.push_back(rest.first(fit.size));
        rest = rest.subspan(fit.size);
      }
    } catch (const DecodeError&) {
      // An earlier size may be the wrong one, and what followed it no record at all.
      broken = std::move(inexact);
      broken.push_back(rest);
    }
    for (const Bytes gap : broken) {
      if (lost.empty() || lost.back().end() != gap.begin()) lost.push_back(gap);
      lost.back() = {lost.back().begin(), gap.end()};
    }
  }
  return lost;
}

}  // namespace jfr
