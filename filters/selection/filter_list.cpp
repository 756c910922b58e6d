#include "filters/selection/filter_list.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <array>

#include "jfr/error.hpp"

namespace jfr::filters {

FilterList FilterList::parse(Subject subject, bool excludes, const std::string& text) {
  constexpr std::array subjects{"events", "categories", "threads"};
  FilterList list{subject, excludes};
  list.origin = fmt::format("--{}-{}", excludes ? "exclude" : "include", subjects[static_cast<std::size_t>(subject)]);
  for (const auto item : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    list.items.emplace_back(absl::StripAsciiWhitespace(item));
  }
  if (list.items.empty()) throw Error(fmt::format("{} needs at least one name", list.origin));
  return list;
}

}  // namespace jfr::filters
