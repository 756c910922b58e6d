#include "analysis/profiles/profile.hpp"

#include <absl/strings/str_join.h>
#include <absl/time/time.h>
#include <fmt/core.h>

namespace jfr::profiles {

std::string time_text(std::int64_t nanos) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixNanos(nanos), absl::UTCTimeZone());
}

void Profile::frames_of(const Place& place, std::vector<std::uint32_t>& frames) const {
  const auto stack = table->stack(place.stack);
  frames.clear();
  if (place.object_class != no_frame) frames.push_back(place.object_class);
  frames.insert(frames.end(), stack.begin(), stack.end());
}

std::vector<std::string> Profile::origin(std::size_t most_recordings) const {
  std::vector<std::string> sources;
  sources.reserve(counted.size());
  for (const auto& [source, events] : counted) sources.push_back(fmt::format("{} {}", events, source));
  std::string first = fmt::format("Counted {}", sources.empty() ? "no events" : absl::StrJoin(sources, ", "));
  if (!request.weight_field.empty()) first += ", by " + request.weight_field;
  if (period > 0) first += fmt::format("; a sample is {:g} ms", static_cast<double>(period) / 1e6);

  std::vector<std::string> lines{first};
  for (const Coverage& covered : std::span(recordings).first(std::min(most_recordings, recordings.size()))) {
    lines.push_back(
        fmt::format("In {}, {} to {}", covered.recording, time_text(covered.first), time_text(covered.last)));
  }
  if (recordings.size() > most_recordings) {
    const auto rest = std::span(recordings).subspan(most_recordings);
    lines.push_back(fmt::format("In {}{} recording(s), {} to {}", rest.size(), most_recordings > 0 ? " more" : "",
                                time_text(std::ranges::min(rest, {}, &Coverage::first).first),
                                time_text(std::ranges::max(rest, {}, &Coverage::last).last)));
  }
  return lines;
}

}  // namespace jfr::profiles
