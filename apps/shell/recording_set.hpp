#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "analysis/query/recordings.hpp"
#include "apps/batch/discovery.hpp"
#include "apps/batch/progress.hpp"
#include "apps/cli/command.hpp"

namespace jfr::app {

// The recordings that some names stand for, as a query reads them. Of several, one that fails is reported and left out
// from then on.
class RecordingSet : public query::Recordings {
 public:
  struct Options {
    InputOptions input;
    std::function<void(Treatment&, const std::string& name)> treat;  // May be empty.
    bool shows_progress = false;
  };

  RecordingSet(const std::vector<std::string>& names, const Invocation& invocation, Options options);

  std::size_t size() const override { return members_.size(); }
  void read(const Reading& reading) override;
  void throw_if_cancelled() const override;

  std::size_t failures() const { return failures_; }
  // Takes the bar off the screen, before a result is printed.
  void end_progress() {
    if (progress_) progress_->finish();
  }

 private:
  struct Member {
    Found found;
    Treatment treatment;
    bool prepared = false;
    bool failed = false;
    bool warned = false;
  };

  Job job_for(std::size_t index, const Reading& reading);
  void warn_about(Member& member, const Input& input);
  void fail(Member& member, const std::exception_ptr& error);

  std::vector<Member> members_;
  PipelineOptions pipeline_;
  Options options_;
  std::optional<Progress> progress_;
  std::atomic<std::size_t> failures_ = 0;
};

}  // namespace jfr::app
