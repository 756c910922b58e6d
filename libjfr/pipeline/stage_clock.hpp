#pragma once

#include <chrono>
#include <cstdint>

namespace jfr {

// The stages that run in order limit what more cores can gain.
enum class Stage : std::uint8_t { split, cut, deliver, parallel };

// Counts this thread's time towards a stage for as long as it lives, but for that of the clocks that start meanwhile.
class StageClock {
 public:
  explicit StageClock(Stage stage);
  StageClock(const StageClock&) = delete;
  ~StageClock();

  // Over all threads, since the process began.
  static std::chrono::nanoseconds total(Stage stage);

 private:
  Stage outer_;
};

}  // namespace jfr
