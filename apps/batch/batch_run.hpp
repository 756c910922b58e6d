#pragma once

#include "apps/batch/batch.hpp"
#include "apps/batch/discovery.hpp"
#include "apps/batch/progress.hpp"

namespace jfr::app {

// Feeds a batch's recordings to the pipeline, and reports on each as it ends.
class Batch::Run {
 public:
  Run(Batch& batch, Discovery found, std::vector<std::string> outputs, const Invocation& invocation,
      const Planner& plan);

  int run();

 private:
  Job job_for(std::size_t index);
  Item item_for(std::size_t index, const std::shared_ptr<Input>& input) const;
  bool shows_progress() const;
  void end(std::size_t index, const std::exception_ptr& error, const std::function<void()>& report);

  Batch& batch_;
  Discovery found_;
  const std::vector<std::string> outputs_;
  const Invocation& invocation_;
  const Planner& plan_;
  const bool many_;
  std::size_t failures_ = 0;
  Progress progress_;
};

}  // namespace jfr::app
