#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "analysis/profiles/profile.hpp"
#include "analysis/profiles/stack_reader.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::profiles {

// Adds up the samples of any number of recordings into some profiles, on one reading.
class Profiler {
 public:
  enum class Wants : std::uint8_t {
    all,
    // Of the profiles that the recordings have, only the first is complete.
    first_present,
    // The others are complete only if the recordings lack the first.
    first_or_else_all,
  };

  // The reading of one recording.
  class Recording {
   public:
    virtual ~Recording() = default;
    // For a reading that is shared. If the treatment has an editor, `chunk` must have been through it.
    virtual std::unique_ptr<ChunkTask> read(const Chunk& chunk) = 0;
    // In order, after the last delivery of such a reading.
    virtual void conclude() = 0;
    // A reading of its own, after the treatment's preparation. It concludes, and then calls `at_end`.
    virtual std::shared_ptr<Pass> pass(std::function<void()> at_end) = 0;
  };

  // Profilers that share a table have places that can be compared.
  Profiler(std::vector<ProfileRequest> requests, Wants wants, const StackDetail& detail,
           std::shared_ptr<StackTable> table = std::make_shared<StackTable>());
  ~Profiler();

  // In the order of the recordings. The result lasts as long as this.
  Recording& add_recording(std::string name, const Treatment& treatment);

  // One for each request, once the readings have ended. A damaged recording counts as far as it was read.
  std::vector<Profile> finish();
  // Of all the recordings, whether they had samples or not. After finish().
  const std::vector<Coverage>& coverage() const { return coverage_; }

 private:
  class Reading;
  class Task;
  struct Sum;

  bool needs(std::size_t request) const;

  std::vector<ProfileRequest> requests_;
  Wants wants_;
  StackDetail detail_;
  std::shared_ptr<StackTable> table_;
  std::vector<Sum> sums_;
  std::atomic<std::size_t> first_present_ = SIZE_MAX;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Reading>> readings_;
  std::vector<Coverage> coverage_;
};

}  // namespace jfr::profiles
