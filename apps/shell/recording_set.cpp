#include "apps/shell/recording_set.hpp"

#include <fmt/core.h>

#include "apps/options/input_warnings.hpp"
#include "apps/shell/interrupt.hpp"

namespace jfr::app {

RecordingSet::RecordingSet(const std::vector<std::string>& names, const Invocation& invocation, Options options)
    : options_(std::move(options)), runner_(names, options_.input, invocation), members_(runner_.size()) {}

void RecordingSet::throw_if_cancelled() const {
  if (interrupted()) throw query::Cancelled();
}

void RecordingSet::read(const Reading& reading) {
  runner_.run({.plan = [&](std::size_t index, const auto& input) { return plan(index, input, reading); },
               .enough = reading.enough,
               .as_one = true,
               .last = reading.last,
               .shows_progress = options_.shows_progress});
  if (failures() == size()) throw Error(fmt::format("all {} recordings failed", size()));
}

Work RecordingSet::plan(std::size_t index, const std::shared_ptr<Input>& input, const Reading& reading) {
  throw_if_cancelled();
  Member& member = members_[index];
  const Found& recording = found().recordings[index];
  // What a treatment has learned of a repository does not hold for the chunks that came later.
  std::error_code ignored;
  const bool reopened = member.prepared_for.lock() != input && std::filesystem::is_directory(recording.path, ignored);
  const bool first = !std::exchange(member.prepared, true) || reopened;
  if (first) {
    member.prepared_for = input;
    member.treatment = {};
    if (options_.treat) member.report = options_.treat(member.treatment, recording.name, input);
  }
  const std::shared_ptr<Pass> pass = reading.make_pass(member.treatment, index);
  return {first ? member.treatment.passes(pass) : std::vector{pass}, [&member, &recording, last = reading.last] {
            if (!last || std::exchange(member.warned, true)) return;
            // It holds on to the input.
            if (member.report) std::exchange(member.report, nullptr)();
            warn_about(recording.name, member.treatment.warnings());
          }};
}

}  // namespace jfr::app
