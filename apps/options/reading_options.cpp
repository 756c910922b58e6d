#include "apps/options/reading_options.hpp"

#include <fmt/core.h>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"

namespace jfr::app {

void ReadingOptions::declare(Flags& flags) {
  selection_.declare(flags);
  policy_.declare(flags);
  declare_input_flags(flags, input_);
}

std::unique_ptr<RecordingSet> ReadingOptions::open(const std::vector<std::string>& names,
                                                   const Invocation& invocation) {
  const auto treat = [this](Treatment& treatment, const std::string& name, const std::shared_ptr<Input>& input) {
    const Batch::Item item{.input_name = name, .output_is_stream = true, .input = input};
    selection_.add_to(treatment, item);
    return policy_.add_to(treatment, item);
  };
  return std::make_unique<RecordingSet>(names, invocation, RecordingSet::Options{input_, treat, true});
}

bool is_complete(const RecordingSet& recordings) {
  if (recordings.failures() == 0) return true;
  complain(
      fmt::format("{} of {} recordings failed, so the result is incomplete", recordings.failures(), recordings.size()));
  return false;
}

}  // namespace jfr::app
