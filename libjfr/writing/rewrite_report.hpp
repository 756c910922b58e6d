#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace jfr {

struct EventCounts {
  std::uint64_t kept = 0;
  std::uint64_t removed = 0;

  EventCounts& operator+=(const EventCounts& other) {
    kept += other.kept;
    removed += other.removed;
    return *this;
  }
};

// What could not be inspected, and so was left out.
struct Uninspected {
  std::uint64_t undeclared_events = 0;
  std::uint64_t spare_bytes = 0;  // After the last field of events.

  Uninspected& operator+=(const Uninspected& other) {
    undeclared_events += other.undeclared_events;
    spare_bytes += other.spare_bytes;
    return *this;
  }
};

struct RewriteReport {
  std::map<std::string, EventCounts, std::less<>> types;  // Those with events.
  EventCounts total;
  Uninspected uninspected;
};

}  // namespace jfr
