#pragma once

#include <memory>
#include <string>
#include <vector>

#include "apps/options/policy_options.hpp"
#include "apps/options/selection_options.hpp"
#include "apps/shell/recording_set.hpp"

namespace jfr::app {

// The flags of the commands that answer questions about recordings: how to open them, and which events to see.
class ReadingOptions {
 public:
  void declare(Flags& flags);
  // It must not outlive this.
  std::unique_ptr<RecordingSet> open(const std::vector<std::string>& names, const Invocation& invocation);

 private:
  SelectionOptions selection_;
  PolicyOptions policy_{false};
  InputOptions input_;
};

// Once the result is printed. Complains if it lacks recordings that failed.
bool is_complete(const RecordingSet& recordings);

}  // namespace jfr::app
