#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "libjfr/io/input.hpp"

namespace jfr::app {

// One bar on standard error for a whole run, once that has taken half a second.
class Progress {
 public:
  // `bytes` is 0 if it is not known.
  Progress(std::size_t recordings, std::uint64_t bytes, bool shown);

  void begin(std::size_t index, std::shared_ptr<const Input> input, std::size_t passes);
  void end(std::size_t index);

  // Takes the bar off the screen for good.
  void finish() { painter_ = {}; }

 private:
  struct Active {
    std::shared_ptr<const Input> input;
    std::size_t passes;
  };

  void show_until(const std::stop_token& stop);
  std::string line(std::size_t columns) const;

  const std::size_t recordings_;
  const std::uint64_t bytes_;
  mutable std::mutex mutex_;
  std::map<std::size_t, Active> active_;
  std::size_t done_recordings_ = 0;
  std::uint64_t done_bytes_ = 0;
  std::jthread painter_;
};

}  // namespace jfr::app
