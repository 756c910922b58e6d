#include "apps/shell/recording_set.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/input_warnings.hpp"
#include "apps/shell/interrupt.hpp"
#include "filters/jfrpath/source.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::app {

RecordingSet::RecordingSet(const std::vector<std::string>& names, const Invocation& invocation, Options options)
    : pipeline_(invocation.pipeline), options_(std::move(options)) {
  options_.shows_progress = options_.shows_progress && !invocation.quiet && ::isatty(STDERR_FILENO) != 0;
  Discovery discovery = discover(names, options_.input, std::nullopt);
  report_skipped(discovery, invocation.verbose);
  if (discovery.recordings.empty()) throw Error(names.front() + ": no recording is in this folder or below it");
  for (Found& found : discovery.recordings) {
    members_.push_back({std::move(found)});
    if (options_.treat) options_.treat(members_.back().treatment, members_.back().found.name);
  }
}

void RecordingSet::throw_if_cancelled() const {
  if (interrupted()) throw query::Cancelled();
}

void RecordingSet::read(const Reading& reading) {
  std::uint64_t bytes = 0;
  for (const Member& member : members_) bytes += member.found.size;
  progress_.emplace(members_.size(), bytes, options_.shows_progress);
  std::size_t next = 0;
  const auto next_job = [&]() -> std::optional<Job> {
    while (next < members_.size() && (next == 0 || !reading.enough || !reading.enough())) {
      throw_if_cancelled();
      Member& member = members_[next++];
      try {
        if (!member.failed) return job_for(next - 1, reading);
      } catch (const Error&) {
        fail(member, std::current_exception());
      }
    }
    return std::nullopt;
  };
  try {
    run_jobs(next_job, pipeline_);
  } catch (...) {
    progress_.reset();
    throw;
  }
  progress_.reset();
  if (failures_ == members_.size()) throw Error(fmt::format("all {} recordings failed", members_.size()));
}

Job RecordingSet::job_for(std::size_t index, const Reading& reading) {
  Member& member = members_[index];
  Found& found = member.found;
  if (found.error) std::rethrow_exception(found.error);
  const std::shared_ptr<Input> input = found.input ? found.input : open_input(found.path, options_.input);
  const std::shared_ptr<Pass> pass = reading.make_pass(member.treatment, index);
  const bool first = !std::exchange(member.prepared, true);
  auto passes = first ? member.treatment.passes(pass) : std::vector{pass};
  if (first && (!reading.last || passes.size() > 1)) input->allow_rereading();
  // Of many files, few are open at once. A stream cannot be opened again.
  if (members_.size() == 1 || input->size() == 0) found.input = input;
  progress_->begin(index, input, passes.size());
  return {input, std::move(passes), [this, index, input, last = reading.last](const std::exception_ptr& error) {
            progress_->end(index);
            if (error) return fail(members_[index], error);
            if (last) warn_about(members_[index], *input);
          }};
}

void RecordingSet::warn_about(Member& member, const Input& input) {
  if (std::exchange(member.warned, true)) return;
  warn_of_notes(input);
  app::warn_about(member.found.name, member.treatment.warnings());
}

void RecordingSet::fail(Member& member, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const OutputClosed&) {
    throw;
  } catch (const query::Cancelled&) {
    throw;
  } catch (const Error& failure) {
    if (members_.size() == 1 || dynamic_cast<const jfrpath::QueryError*>(&failure) != nullptr) throw;
    const std::string message = explain(failure);
    complain(message.starts_with(member.found.path.string()) ? message : member.found.name + ": " + message);
    member.failed = true;
    ++failures_;
  }
}

}  // namespace jfr::app
