#include "jfr/recording.hpp"

#include "libjfr/api/parallel_pass.hpp"
#include "libjfr/api/source.hpp"
#include "libjfr/api/write.hpp"

namespace jfr {
namespace {

template <class... Arguments>
std::shared_ptr<detail::Source> source_of(bool readable_once, const OpenOptions& options,
                                          const Arguments&... arguments) {
  const auto open = [=](const InputOptions& input_options) { return open_input(arguments..., input_options); };
  return std::make_shared<detail::Source>(open, readable_once, options);
}

bool is_pipe(const std::filesystem::path& path) {
  std::error_code left_to_open;
  return path == "-" || std::filesystem::is_other(path, left_to_open);
}

}  // namespace

Recording::Recording(const std::filesystem::path& path, const OpenOptions& options)
    : source_(source_of(is_pipe(path), options, path)) {}

Recording::Recording(Bytes bytes, const OpenOptions& options)
    : source_(source_of(false, options, bytes, std::string("the bytes"))) {}

Recording::Recording(std::istream& stream, const OpenOptions& options)
    : source_(source_of(true, options, std::ref(stream), std::string("the stream"))) {}

bool Recording::run() {
  detail::Workshop& workshop = source_->workshop();
  std::atomic<bool> stopped = false;
  detail::Dispatcher dispatcher(*this, workshop, stopped);
  detail::Interest interest(dispatcher.type_names());
  detail::Relay relay;
  const Job job{source_->input(), {std::make_shared<detail::OrderedPass>(dispatcher, interest, relay, workshop)}};
  relay.run([&] { workshop.run(job); });
  if (!stopped) source_->note_undeclared(interest.undeclared());
  return !stopped;
}

bool Recording::run_parallel(const std::function<void(Handlers&)>& setup) {
  const auto pass = std::make_shared<detail::ParallelPass>(setup, source_->workshop());
  source_->workshop().run({source_->input(), {pass}});
  if (!pass->satisfied()) source_->note_undeclared(pass->undeclared());
  return !pass->satisfied();
}

WriteReport Recording::write(const Destination& destination, const Predicate& keep) {
  return detail::write(*source_, destination, keep, {}, false);
}

std::vector<std::string> Recording::warnings() const { return source_->warnings(); }

}  // namespace jfr
