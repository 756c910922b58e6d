#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/run.hpp"
#include "analysis/tables/table.hpp"

namespace jfr::diff {

// How many standard deviations a change must exceed. Among many methods, some would reach the first by chance.
inline constexpr double deviations_of_total = 3;
inline constexpr double deviations_of_part = 4;

struct Options {
  bool per_second = true;
  std::optional<double> fail_above;  // A fraction.
  std::size_t rows = SIZE_MAX;       // Of each section.
};

struct Comparison {
  // section, name, before, after, change (a fraction of before) and verdict.
  tables::Table findings{"section", "name", "before", "after", "change", "verdict"};
  std::size_t left_out = 0;           // Findings beyond the rows of their section.
  std::vector<std::string> failures;  // What grew by more than is allowed.
  std::vector<std::string> caveats;   // What could not be compared, or only roughly.
  bool can_judge = false;             // Some total that can fail has events, and none is recorded on one side only.
};

// docs/diff.md says what counts as a change.
Comparison compare(const Run& before, const Run& after, const Options& options);

}  // namespace jfr::diff
