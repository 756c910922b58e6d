#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "filters/jfrpath/event_condition.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::filters {

// A time, or an offset into a recording.
struct Moment {
  enum class From : std::uint8_t { epoch, start, end };

  // `2025-01-31T09:30:00Z`, `2025-01-31 09:30:00` (UTC), `30s`, or `-30s` for one before the end.
  static std::optional<Moment> parse(std::string_view text);

  From from = From::epoch;
  std::int64_t nanos = 0;
};

// `30s` or `1m30s`; also a bare `0`.
std::optional<std::int64_t> parse_length_of_time(std::string_view text);

// Events must start within all that is given, ends included.
struct TimeWindow {
  std::optional<Moment> since;
  std::optional<Moment> until;

  // From `before` the start of an event that meets any of these, to `after` its end.
  std::vector<jfrpath::EventCondition> around;
  std::int64_t before = 0;
  std::int64_t after = 0;

  // In the chunks that the window touches, events that describe the JVM stay whatever their time.
  bool keeps_setup = false;
};

// A window holds no event, so that a recording cut to it would be of no use.
class EmptyWindow : public Error {
 public:
  using Error::Error;
};

// A recording that is cut keeps its settings, which tell other readers what its samples mean, and must keep an event.
// Where it goes to a stream, a pass first looks for that event.
enum class WindowUse : std::uint8_t { selects, cuts_to_file, cuts_to_stream };

// Adds the window to one recording's treatment, with a pass to find it if it depends on the recording.
void add_window(Treatment& treatment, const TimeWindow& window, WindowUse use = WindowUse::selects);

}  // namespace jfr::filters
