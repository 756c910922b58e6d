#include "filters/jfrpath/name_check.hpp"

#include <absl/strings/str_join.h>
#include <fmt/format.h>

#include <algorithm>

#include "filters/selection/names.hpp"
#include "filters/selection/suggestions.hpp"
#include "jfr/type_names.hpp"

namespace jfr::jfrpath {
namespace {

// A suggestion, or else all of a few names.
std::string advice(std::string_view name, const std::vector<std::string>& known) {
  constexpr std::size_t few = 24;
  if (std::string near = filters::suggestion(name, known); !near.empty() || known.empty()) return near;
  return known.size() <= few ? "; there are " + absl::StrJoin(known, ", ") : "";
}

}  // namespace

NameCheck::Finding& NameCheck::finding(const Place& place, Question question) {
  return findings_.try_emplace({*place.source, place.offset, place.size, question}, Finding{place}).first->second;
}

void NameCheck::fits(const Place& place, Question question) {
  const std::lock_guard lock(mutex_);
  finding(place, question).fitted = true;
}

void NameCheck::misfits(const Place& place, std::string cause, const std::vector<std::string>& candidates,
                        Question question) {
  const std::lock_guard lock(mutex_);
  Finding& noted = finding(place, question);
  if (noted.fitted) return;
  // The least, so that the message does not depend on which chunk came first.
  if (noted.cause.empty() || cause < noted.cause) noted.cause = std::move(cause);
  noted.candidates.insert(candidates.begin(), candidates.end());
}

bool NameCheck::clean() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(findings_, [](const auto& entry) { return entry.second.fitted; });
}

void NameCheck::verify() const {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, noted] : findings_) {
    if (noted.fitted) continue;
    const std::vector<std::string> candidates(noted.candidates.begin(), noted.candidates.end());
    noted.place.fail(noted.cause + advice(noted.place.text(), candidates), candidates);
  }
}

std::vector<const Type*> selected_types(const Selector& selector, const Metadata& metadata, NameCheck& check) {
  const bool events = selector.root == Root::events;
  const auto& alternatives = selector.types.alternatives;
  std::vector<const Type*> selected;
  std::vector<std::string> declared;
  for (const Type& type : metadata.types()) {
    if (events && !type.is_event) continue;
    declared.emplace_back(type.name);
    if (alternatives.empty() || selector.types.matches(type.name)) selected.push_back(&type);
  }
  for (const auto& [glob, place] : alternatives) {
    const auto matches = [&](const std::string& name) { return filters::type_name_matches(glob, name); };
    const auto misspelt = [&](const std::string& name) {
      return std::min(filters::edit_distance(glob, name, 1), filters::edit_distance(glob, simple_type_name(name), 1)) <=
             1;
    };
    // In (A|B), B may be what another JVM calls A.
    if (glob == "*" || std::ranges::any_of(declared, matches) ||
        (!selected.empty() && std::ranges::none_of(declared, misspelt))) {
      check.fits(place);
    } else {
      check.misfits(place, fmt::format("the recording has no {}type {}", events ? "event " : "", glob), declared);
    }
  }
  return selected;
}

}  // namespace jfr::jfrpath
