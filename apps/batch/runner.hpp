#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "apps/batch/discovery.hpp"
#include "apps/batch/progress.hpp"
#include "apps/cli/command.hpp"

namespace jfr {
class SharedChunks;
}

namespace jfr::app {

// What a command does with one recording.
struct Work {
  std::vector<std::shared_ptr<Pass>> passes;
  std::function<void()> report;  // In order, after the last pass has succeeded.
};

// Feeds recordings to the pipeline, for every command, and reports on each as it ends. Of several, one that fails is
// reported and left out from then on. The error of a lone one is thrown.
class Runner {
 public:
  // One reading of all the recordings.
  struct Round {
    // Called for one recording at a time, but perhaps while an earlier one's report runs. Throwing ends the run.
    std::function<Work(std::size_t index, const std::shared_ptr<Input>& input)> plan;
    std::function<bool()> enough;  // Asked between recordings, if there is one.
    bool as_one = false;           // A chunk that several hold reaches only the first one's last pass.
    bool last = true;              // Otherwise the next round must see the same chunks.
    bool shows_progress = true;    // If standard error is a terminal.
  };

  // Says what was skipped through `say`. Throws if there is no recording. The caller sees to the files
  // in `handled`, so those do not count as skipped.
  Runner(const std::vector<std::string>& names, const InputOptions& options, const Invocation& invocation,
         const std::optional<std::string>& output_folder = {}, void (*say)(std::string_view) = report,
         const std::set<std::string>& handled = {});

  void run(const Round& round);

  const Discovery& found() const { return found_; }
  std::size_t size() const { return found_.recordings.size(); }
  bool many() const { return size() > 1 || found_.walked; }
  std::size_t failures() const { return failures_; }
  // How many recordings had no event in the time window, and so got no copy.
  std::size_t empty_windows() const { return empty_windows_; }
  // Takes the bar off the screen, before a result is printed.
  void end_progress();

 private:
  struct State {
    bool failed = false;
    bool warned = false;
  };

  Job job_for(std::size_t index, const Round& round, SharedChunks& shared);
  void warn_about(std::size_t index, const Input& input);
  void fail(std::size_t index, const std::exception_ptr& error);

  InputOptions options_;
  Invocation invocation_;
  void (*say_)(std::string_view);
  Discovery found_;
  std::vector<State> states_;  // By recording.
  bool as_one_ = false;
  std::optional<Progress> progress_;
  std::atomic<std::size_t> failures_ = 0;
  std::size_t empty_windows_ = 0;
};

}  // namespace jfr::app
