#include "filters/selection/names.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "jfr/type_names.hpp"

namespace jfr::filters {
namespace {

std::size_t after_character(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && (text[at] & 0xc0) == 0x80;) ++at;
  return at;
}

}  // namespace

bool glob_matches(std::string_view glob, std::string_view text) {
  std::size_t in_glob = 0;
  std::size_t in_text = 0;
  std::size_t after_star = std::string_view::npos;
  std::size_t star_end = 0;
  while (in_text < text.size()) {
    const bool more = in_glob < glob.size();
    if (more && glob[in_glob] == '*') {
      after_star = ++in_glob;
      star_end = in_text;
    } else if (more && (glob[in_glob] == '?' || glob[in_glob] == text[in_text])) {
      in_text = glob[in_glob++] == '?' ? after_character(text, in_text) : in_text + 1;
    } else if (after_star != std::string_view::npos) {
      in_glob = after_star;
      in_text = star_end = after_character(text, star_end);
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', in_glob) == std::string_view::npos;
}

bool type_name_matches(std::string_view glob, std::string_view type_name) {
  // The name under which the JDK first documented this event.
  if (glob == "EnvironmentVariable" || glob == "jdk.EnvironmentVariable") {
    if (modern_type_name(type_name) == "jdk.InitialEnvironmentVariable") return true;
  }
  return glob_matches(glob, type_name) || glob_matches(glob, simple_type_name(type_name)) ||
         (type_name.starts_with("com.oracle.") && glob_matches(glob, modern_type_name(type_name)));
}

std::size_t edit_distance(std::string_view left, std::string_view right, std::size_t limit) {
  const std::size_t gap = std::max(left.size(), right.size()) - std::min(left.size(), right.size());
  if (gap > limit && left.find('*') == std::string_view::npos) return limit + 1;
  const auto same = [&](std::size_t row, std::size_t column) {
    return left[row - 1] == '?' || absl::ascii_tolower(left[row - 1]) == absl::ascii_tolower(right[column - 1]);
  };
  std::vector<std::size_t> current(right.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  std::vector<std::size_t> above = current;
  std::vector<std::size_t> two_above = current;
  for (std::size_t row = 1; row <= left.size(); ++row) {
    two_above.swap(above);
    above.swap(current);
    const bool star = left[row - 1] == '*';
    current[0] = above[0] + (star ? 0 : 1);
    for (std::size_t column = 1; column <= right.size(); ++column) {
      if (star) {
        current[column] = std::min(above[column], current[column - 1]);
        continue;
      }
      current[column] =
          std::min({above[column] + 1, current[column - 1] + 1, above[column - 1] + (same(row, column) ? 0 : 1)});
      if (row > 1 && column > 1 && same(row, column - 1) && same(row - 1, column)) {
        current[column] = std::min(current[column], two_above[column - 2] + 1);
      }
    }
  }
  return std::min(current.back(), limit + 1);
}

std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates) {
  const std::size_t limit = std::max<std::size_t>(2, simple_type_name(name).size() / 3);
  std::set<std::pair<std::size_t, std::string>> near;
  for (const std::string& candidate : candidates) {
    const std::size_t distance =
        std::min(edit_distance(name, candidate, limit), edit_distance(name, simple_type_name(candidate), limit));
    if (distance <= limit) near.emplace(distance, candidate);
  }
  std::vector<std::string> names;
  for (const auto& [distance, candidate] : near) {
    if (names.size() < 3) names.push_back(candidate);
  }
  return names;
}

}  // namespace jfr::filters
