#include "apps/batch/batch_run.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"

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

std::uint64_t total_size(const std::vector<Found>& recordings) {
  std::uint64_t size = 0;
  for (const Found& recording : recordings) size += recording.size;
  return size;
}

}  // namespace

Batch::Run::Run(Batch& batch, Discovery found, std::vector<std::string> outputs, const Invocation& invocation,
                const Planner& plan)
    : batch_(batch),
      found_(std::move(found)),
      outputs_(std::move(outputs)),
      invocation_(invocation),
      plan_(plan),
      many_(found_.recordings.size() > 1 || found_.walked),
      progress_(found_.recordings.size(), total_size(found_.recordings), shows_progress()) {}

bool Batch::Run::shows_progress() const {
  const bool results_fill_terminal = batch_.writes_ != Writes::nothing && !batch_.discarding_ &&
                                     outputs_.front() == "-" && ::isatty(STDOUT_FILENO) != 0;
  return !invocation_.quiet && ::isatty(STDERR_FILENO) != 0 && !results_fill_terminal;
}

int Batch::Run::run() {
  const std::size_t count = found_.recordings.size();
  std::size_t next = 0;
  try {
    run_jobs([&] { return next < count ? std::optional(job_for(next++)) : std::nullopt; }, invocation_.pipeline);
  } catch (const OutputClosed&) {
    if (failures_ == 0) throw;
    return exit_error;
  }
  progress_.finish();
  if (failures_ > 0 && many_) complain(fmt::format("{} of {} recordings failed", failures_, count));
  return failures_ > 0 ? exit_error : exit_success;
}

Job Batch::Run::job_for(std::size_t index) {
  Found& recording = found_.recordings[index];
  const auto failed = [&](const std::exception_ptr& error) -> Job {
    return {nullptr, {std::make_shared<FailedPass>(error)}, [this, index](const auto& same) { end(index, same, {}); }};
  };
  if (recording.error) return failed(recording.error);
  std::shared_ptr<Input> input = std::move(recording.input);
  try {
    if (!input) input = open_input(recording.path, batch_.input_options_);
  } catch (const Error&) {
    return failed(std::current_exception());
  }
  batch_.shared_output_.permissions.restrict_to(input->permissions());

  Work work = plan_(item_for(index, input));
  try {
    if (work.passes.size() > 1) input->allow_rereading();
  } catch (const Error&) {
    return failed(std::current_exception());
  }
  progress_.begin(index, input, work.passes.size());
  const auto report = [input, report = std::move(work.report)] {
    warn_of_notes(*input);
    if (report) report();
  };
  return {input, std::move(work.passes), [this, index, report](const auto& error) { end(index, error, report); }};
}

Batch::Item Batch::Run::item_for(std::size_t index, const std::shared_ptr<Input>& input) const {
  const std::string& output = outputs_[index];
  const OutputOptions options{input->permissions(), input->files(), batch_.binary_, batch_.output_folder_.has_value()};
  const bool discarding = batch_.discarding_;
  std::error_code ignored;
  return {.input_name = found_.recordings[index].name,
          .one_of_many = many_,
          .output_name = output,
          .output_is_stream = !discarding && (output == "-" || std::filesystem::is_other(output, ignored)),
          .open_output = [=] { return discarding ? discarding_output() : open_output(output, options); },
          .input = input};
}

void Batch::Run::end(std::size_t index, const std::exception_ptr& error, const std::function<void()>& report) {
  progress_.end(index);
  if (!error) return report();
  try {
    std::rethrow_exception(error);
  } catch (const OutputClosed&) {
    throw;
  } catch (const std::exception& failure) {
    const std::string message = explain(failure, batch_.input_options_);
    const Found& recording = found_.recordings[index];
    const bool named = !many_ || message.starts_with(recording.path.string());
    complain(named ? message : recording.name + ": " + message);
    ++failures_;
  }
}

}  // namespace jfr::app
