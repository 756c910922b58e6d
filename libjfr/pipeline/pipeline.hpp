#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "libjfr/pipeline/pass.hpp"

namespace jfr {

class Input;

// All that is to be done with one recording.
struct Job {
  std::shared_ptr<Input> input;
  std::vector<std::shared_ptr<Pass>> passes;  // One after the other. With more than one, the input is reread.

  // In order, after the last pass or with the recording's first error. Throwing from here ends the whole run, and so
  // does an error in a job without this function.
  std::function<void(const std::exception_ptr& error)> on_end;

  // If there is one, it is asked in order whether the last pass is to see a chunk, and may exchange the chunk.
  std::function<bool(RawChunk&)> admits;
};

struct PipelineOptions {
  std::size_t threads = 0;  // 0 is one for each core that the process may use.
};

// Runs jobs through one flow graph, overlapping them within one memory budget, until `next_job` returns nothing.
// Jobs with equally many passes make their last pass's deliveries in the order given.
void run_jobs(const std::function<std::optional<Job>()>& next_job, const PipelineOptions& options = {});

void run_job(Job job, const PipelineOptions& options = {});

}  // namespace jfr
