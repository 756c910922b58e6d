#include "filters/selection/suggestions.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

#include "filters/text/characters.hpp"
#include "jfr/type_names.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t most_suggestions = 3;

// Other tools' commands, options and operators, and ours.
constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
    {"sanitize", "scrub"},  {"sanitise", "scrub"},   {"redact", "scrub"},      {"filter", "scrub"},
    {"clean", "scrub"},     {"anonymize", "scrub"},  {"cut", "scrub"},         {"check", "audit"},
    {"scan", "audit"},      {"verify", "audit"},     {"view", "query"},        {"export", "convert"},
    {"info", "summary"},    {"merge", "assemble"},   {"split", "disassemble"}, {"--from", "--since"},
    {"--start", "--since"}, {"--to", "--until"},     {"--end", "--until"},     {"--threads", "--jobs"},
    {"--out", "--output"},  {"--filter", "--where"}, {"avg", "stats"},         {"mean", "stats"},
    {"min", "stats"},       {"max", "stats"},        {"sort", "top"},          {"orderBy", "top"},
    {"head", "top"},        {"limit", "top"},        {"where", "filter"},      {"distinct", "groupBy"},
    {"uniq", "groupBy"},    {"median", "quantiles"}, {"map", "select"}};

// The rank of a candidate, lowest first; nothing if it is too far off.
std::optional<std::size_t> remoteness(std::string_view mistake, std::string_view candidate) {
  if (std::ranges::count(synonyms, std::pair(mistake, candidate)) > 0) return 0;
  const std::string_view word = mistake.substr(skip(mistake, 0, [](char c) { return c == '-'; }));
  const std::size_t size = simple_type_name(word).size();
  const std::size_t limit = size <= 4 ? 1 : std::max<std::size_t>(2, size / 3);
  const std::size_t distance =
      std::min(edit_distance(mistake, candidate, limit), edit_distance(mistake, simple_type_name(candidate), limit));
  if (distance <= limit) return 1 + distance;
  return word.size() >= 3 && contains(lowered(candidate), lowered(word)) ? std::optional(2 + limit) : std::nullopt;
}

}  // namespace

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

std::string suggestion(std::string_view mistake, std::span<const std::string> candidates) {
  std::set<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& candidate : candidates)
    if (const auto rank = remoteness(mistake, candidate)) ranked.emplace(*rank, candidate);
  std::vector<std::string> nearest;
  for (const auto& [rank, candidate] : ranked)
    if (rank == ranked.begin()->first && nearest.size() < most_suggestions) nearest.push_back(candidate);
  return nearest.empty() ? "" : "; did you mean '" + absl::StrJoin(nearest, "' or '") + "'?";
}

}  // namespace jfr::filters
