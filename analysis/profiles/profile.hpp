#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/profiles/sources.hpp"
#include "analysis/profiles/stack_table.hpp"
#include "libjfr/model/units.hpp"

namespace jfr::profiles {

struct Weight {
  std::uint64_t events = 0;
  std::uint64_t amount = 0;  // Nanoseconds, bytes, or whatever the profile is of.
  double squares = 0;        // Of the events' amounts. Their sum estimates the variance that sampling gives `amount`.

  static Weight of_one(std::uint64_t amount) {
    return {1, std::min<std::uint64_t>(amount, INT64_MAX), static_cast<double>(amount) * static_cast<double>(amount)};
  }
  // Stops at the largest number that every output format holds.
  Weight& operator+=(const Weight& other) {
    events += other.events;
    amount = std::min<std::uint64_t>(amount + other.amount, INT64_MAX);
    squares += other.squares;
    return *this;
  }
};

// Where something was spent: a stack and two frames of a StackTable.
struct Place {
  std::uint32_t stack = 0;
  std::uint32_t thread = no_frame;
  std::uint32_t object_class = no_frame;  // That was allocated or waited for.

  bool operator==(const Place&) const = default;
  template <class State>
  friend State AbslHashValue(State state, const Place& place) {
    return State::combine(std::move(state), place.stack, (std::uint64_t{place.thread} << 32) | place.object_class);
  }
};

// The time that a recording has within the window.
struct Coverage {
  std::string recording;
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t nanos = 0;  // Less than the distance of the two, if there are gaps.
};

// RFC 3339, to the millisecond.
std::string time_text(std::int64_t nanos);

// The distinct places of some recordings, with what was spent in each.
struct Profile {
  struct Entry {
    Place place;
    Weight weight;
    std::uint64_t shown = 0;  // The amount; but for CPU and wall time, so many samples of `period`.
  };

  // Innermost first, with the class before the stack. Never empty.
  void frames_of(const Place& place, std::vector<std::uint32_t>& frames) const;
  // Which events were counted, and then a line for each of the first recordings.
  std::vector<std::string> origin(std::size_t most_recordings) const;

  ProfileRequest request;
  Unit unit = Unit::none;   // Of the amounts.
  std::int64_t period = 0;  // The shortest among the samples of CPU or wall time; otherwise 0.
  std::shared_ptr<const StackTable> table;
  std::vector<Entry> entries;                    // Their order does not depend on the threads' timing.
  std::map<std::string, std::uint64_t> counted;  // How many events of each source.
  std::vector<Coverage> recordings;              // Those that had any.
  bool has_stacks = false;
};

}  // namespace jfr::profiles
