#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/profiles/profile.hpp"
#include "analysis/query/recordings.hpp"

namespace jfr::diff {

// A sum of events, with what is needed to tell how far chance could have moved it.
struct Amount {
  double events = 0;
  double sum = 0;
  double squares = 0;

  Amount& operator+=(const Amount& other) {
    events += other.events;
    sum += other.sum;
    squares += other.squares;
    return *this;
  }
};

// One thing that was spent, in all and by name.
struct Spending {
  std::optional<Amount> total;
  std::map<std::string, std::map<std::string, Amount>> parts;  // By what they are parts of, such as "method".
  bool is_recorded = false;                                    // Otherwise, that nothing was seen means nothing.
  std::set<std::string> sources;
};

// The fractions at which the quantiles of a latency are known.
inline constexpr double latency_fractions[] = {0,   0.01, 0.1,  0.2,  0.3,   0.4,  0.45,  0.5,   0.55,  0.6, 0.7,
                                               0.8, 0.9,  0.95, 0.98, 0.985, 0.99, 0.993, 0.996, 0.999, 1};

struct Latency {
  double events = 0;
  std::vector<double> quantiles;
};

// What is compared of one side. Names are those that match across JVMs.
struct Run {
  // On one reading of the recordings.
  explicit Run(query::Recordings& input);

  double seconds = 0;
  std::vector<profiles::Coverage> recordings;
  Spending cpu;
  Spending allocation;
  Spending lock_waits;
  Spending gc_pauses;
  Spending exceptions;
  std::optional<Amount> thrown;  // By the JVM's own counter, which needs no event for each.
  std::map<std::string, Latency> latencies;
  std::map<std::string, std::string> flags;
  std::map<std::string, std::string> properties;
};

double seconds_in(std::span<const profiles::Coverage> recordings);

}  // namespace jfr::diff
