#include "libjfr/pipeline/stage_clock.hpp"

#include <array>
#include <atomic>
#include <utility>

namespace jfr {
namespace {

std::array<std::atomic<std::int64_t>, static_cast<std::size_t>(Stage::parallel)> totals;

// Returns the stage that this thread was in.
Stage enter(Stage stage) {
  thread_local Stage current = Stage::parallel;
  thread_local std::chrono::steady_clock::time_point since;
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds spent = now - std::exchange(since, now);
  if (current != Stage::parallel) totals[static_cast<std::size_t>(current)] += spent.count();
  return std::exchange(current, stage);
}

}  // namespace

StageClock::StageClock(Stage stage) : outer_(enter(stage)) {}

StageClock::~StageClock() { enter(outer_); }

std::chrono::nanoseconds StageClock::total(Stage stage) {
  return std::chrono::nanoseconds(totals.at(static_cast<std::size_t>(stage)));
}

}  // namespace jfr
