#include "apps/batch/runner.hpp"

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>
#include <unistd.h>

#include "analysis/query/recordings.hpp"
#include "apps/batch/input_flags.hpp"
#include "filters/jfrpath/source.hpp"
#include "filters/selection/time_window.hpp"
#include "libjfr/reading/shared_chunks.hpp"

namespace jfr::app {
namespace {

// Carries the error of a recording that could not be opened through the pipeline, to be reported in its turn.
class FailedPass final : public Pass {
 public:
  explicit FailedPass(std::exception_ptr error) { error_ = std::move(error); }

  void begin() override { std::rethrow_exception(error_); }
  std::unique_ptr<ChunkTask> start(const Chunk& /*chunk*/) override { return nullptr; }

 private:
  std::exception_ptr error_;
};

template <class Kind>
bool is(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

}  // namespace

Runner::Runner(const std::vector<std::string>& names, const InputOptions& options, const Invocation& invocation,
               const std::optional<std::string>& output_folder, void (*say)(std::string_view),
               const std::set<std::string>& handled)
    : options_(options),
      invocation_(invocation),
      say_(say),
      found_(discover(names, options, output_folder)),
      states_(size()) {
  std::erase_if(found_.skipped, [&](const Discovery::Skip& skip) { return handled.contains(skip.name); });
  report_skipped(found_, invocation.verbose, say);
  if (size() == 0) throw Error(names.front() + ": no recording is in this folder or below it");
}

void Runner::run(const Round& round) {
  std::uint64_t bytes = 0;
  for (const Found& recording : found_.recordings) bytes += recording.size;
  progress_.emplace(size(), bytes, round.shows_progress && !invocation_.quiet && ::isatty(STDERR_FILENO) != 0);
  const absl::Cleanup hide_progress = [&] { progress_.reset(); };

  as_one_ = round.as_one;
  SharedChunks shared;
  std::size_t next = 0;
  const auto next_job = [&]() -> std::optional<Job> {
    while (next < size() && (next == 0 || !round.enough || !round.enough())) {
      if (!states_[next++].failed) return job_for(next - 1, round, shared);
    }
    return std::nullopt;
  };
  run_jobs(next_job, invocation_.pipeline);
  if (round.last && shared.left_out() > 0)
    report(fmt::format("Left out {} chunk(s) that were there twice", shared.left_out()));
}

void Runner::end_progress() {
  if (progress_) progress_->finish();
}

Job Runner::job_for(std::size_t index, const Round& round, SharedChunks& shared) {
  Found& recording = found_.recordings[index];
  const auto failed = [&](const std::exception_ptr& error) -> Job {
    return {nullptr, {std::make_shared<FailedPass>(error)}, [this, index](const auto& same) { fail(index, same); }};
  };
  if (recording.error) return failed(recording.error);
  std::shared_ptr<Input> input = recording.input;
  try {
    if (!input) input = open_input(recording.path, options_);
  } catch (const Error&) {
    return failed(std::current_exception());
  }
  found_.permissions.restrict_to(input->permissions());
  // Of many files, few are open at once. A stream cannot be opened again, and a repository may have grown.
  std::error_code ignored;
  if (size() == 1 || input->size() == 0) recording.input = input;
  if (round.last && (!round.as_one || std::filesystem::is_directory(recording.path, ignored)))
    recording.input = nullptr;

  Work work = round.plan(index, input);
  try {
    if (work.passes.size() > 1 || !round.last) input->allow_rereading();
  } catch (const Error&) {
    return failed(std::current_exception());
  }
  progress_->begin(index, input, work.passes.size());
  Job job{input, std::move(work.passes)};
  job.on_end = [this, index, input, last = round.last, report = std::move(work.report)](const auto& error) {
    if (error) return fail(index, error);
    progress_->end(index);
    if (last) warn_about(index, *input);
    if (report) report();
  };
  if (round.as_one && size() > 1) job.admits = [&shared, index](RawChunk& chunk) { return shared.admit(index, chunk); };
  return job;
}

void Runner::warn_about(std::size_t index, const Input& input) {
  if (std::exchange(states_[index].warned, true)) return;
  warn_of_notes(input);
  for (std::string& name : input.skipped())
    say_(found_.skipped.emplace_back(Discovery::Skip{name, "no recording"}).text());
}

void Runner::fail(std::size_t index, const std::exception_ptr& error) {
  progress_->end(index);
  const Found& recording = found_.recordings[index];
  try {
    std::rethrow_exception(error);
  } catch (const filters::EmptyWindow& empty) {
    warn(fmt::format("{}: {}", recording.name, empty.what()));
    ++empty_windows_;
  } catch (const std::exception& failure) {
    // These are no fault of one recording.
    if (is<OutputClosed>(failure) || is<query::Cancelled>(failure)) throw;
    if (is<jfrpath::QueryError>(failure) && (as_one_ || !many())) throw;
    const std::string message = explain(failure, options_);
    if (!many() && !is<DamagedRecording>(failure)) throw;
    if (!many()) throw Error(message);
    complain(message.starts_with(recording.path.string()) ? message : recording.name + ": " + message);
    states_[index].failed = true;
    ++failures_;
  }
}

}  // namespace jfr::app
