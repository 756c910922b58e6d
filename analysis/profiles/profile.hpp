#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "libjfr/io/output.hpp"

namespace jfr {

enum class ProfileKind : std::uint8_t { cpu, wall, alloc, lock };

struct Weight {
  std::uint64_t events = 0;
  std::uint64_t amount = 0;  // Samples, bytes or nanoseconds.

  // Stops at the largest number that every output format holds.
  Weight& operator+=(const Weight& other) {
    events += other.events;
    amount = std::min<std::uint64_t>(amount + other.amount, INT64_MAX);
    return *this;
  }
};

// The distinct stacks of a recording, with what was spent in each.
struct Profile {
  struct Frame {
    std::uint32_t function = 0;
    std::int32_t line = 0;  // 0 if unknown or not wanted.
  };
  struct Stack {
    std::span<const std::uint32_t> frames;  // Innermost first, and never empty.
    Weight weight;
  };

  ProfileKind kind = ProfileKind::cpu;
  std::int64_t start_nanos = 0;
  std::int64_t duration_nanos = 0;

  // The order of these two depends on the threads' timing, so output must not. That of the stacks does not.
  std::deque<std::string> functions;
  std::vector<Frame> frames;
  std::vector<Stack> stacks;
};

// `outer;inner weight` on a line for each stack.
void write_collapsed(const Profile& profile, Output& output);
// The protocol buffer, not compressed.
void write_pprof(const Profile& profile, Output& output);
// A page that needs nothing else.
void write_flame_graph(const Profile& profile, Output& output);

}  // namespace jfr
