#include "jfr/recording.hpp"

#include <fmt/core.h>

#include "libjfr/api/parallel_pass.hpp"
#include "libjfr/api/recording_state.hpp"
#include "libjfr/api/write.hpp"

namespace jfr {
namespace {

template <class... Arguments>
std::shared_ptr<detail::RecordingState> source_of(bool readable_once, const OpenOptions& options,
                                                  const Arguments&... arguments) {
  const auto open = [=](const InputOptions& input_options) { return open_input(arguments..., input_options); };
  return std::make_shared<detail::RecordingState>(open, readable_once, options);
}

bool is_pipe(const std::filesystem::path& path) {
  std::error_code left_to_open;
  return path == "-" || std::filesystem::is_other(path, left_to_open);
}

}  // namespace

namespace detail {

RecordingState::RecordingState(Opener open, bool readable_once, OpenOptions options)
    : open_(std::move(open)), options_(std::move(options)) {
  if (!readable_once) input();
}

std::shared_ptr<Input> RecordingState::input(std::size_t passes) {
  if (!input_) {
    input_ = open_(
        {.reread = options_.reread || passes > 1, .salvage = options_.salvage, .repository = options_.repository});
  }
  return input_;
}

void RecordingState::note_undeclared(const std::set<std::string>& type_names) {
  undeclared_.insert(type_names.begin(), type_names.end());
}

std::vector<std::string> RecordingState::warnings() const {
  if (!input_) return {};
  std::vector<std::string> warnings = input_->notes();
  for (const std::string& name : undeclared_) {
    warnings.push_back(fmt::format("{}: no chunk declares the event type {}", input_->name(), name));
  }
  return warnings;
}

}  // namespace detail

Recording::Recording(const std::filesystem::path& path, const OpenOptions& options)
    : source_(source_of(is_pipe(path), options, path)) {}

Recording::Recording(Bytes bytes, const OpenOptions& options)
    : source_(source_of(false, options, bytes, std::string("the bytes"))) {}

Recording::Recording(std::istream& stream, const OpenOptions& options)
    : source_(source_of(true, options, std::ref(stream), std::string("the stream"))) {}

bool Recording::run() {
  detail::ContextState& shared = source_->shared();
  std::atomic<bool> stopped = false;
  detail::Dispatcher dispatcher(*this, shared, stopped);
  detail::Interest interest(dispatcher.type_names());
  detail::CallerThread caller;
  const Job job{source_->input(), {std::make_shared<detail::OrderedPass>(dispatcher, interest, caller, shared)}};
  caller.run([&] { shared.run(job); });
  if (!stopped) source_->note_undeclared(interest.undeclared());
  return !stopped;
}

bool Recording::run_parallel(const std::function<void(Handlers&)>& setup) {
  const auto pass = std::make_shared<detail::ParallelPass>(setup, source_->shared());
  source_->shared().run({source_->input(), {pass}});
  if (!pass->satisfied()) source_->note_undeclared(pass->undeclared());
  return !pass->satisfied();
}

WriteReport Recording::write(const Destination& destination, const Predicate& keep) {
  return detail::write(*source_, destination, keep, {}, false);
}

std::vector<std::string> Recording::warnings() const { return source_->warnings(); }

}  // namespace jfr
