#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "jfr/context.hpp"
#include "jfr/event_range.hpp"
#include "jfr/handlers.hpp"
#include "jfr/writing.hpp"

namespace jfr {

namespace detail {
class RecordingState;
}

struct OpenOptions {
  Context context{};
  bool salvage = false;     // Leave out damaged chunks, with a warning, instead of throwing.
  bool repository = false;  // A folder or zip archive holds the chunk files of one recording, whatever its name.
  bool reread = false;      // Copy a stream or pipe to a private file, so that it can be read more than once.
};

// A recording, plain or compressed, and the handlers for it. It can be read any number of times, from one thread at a
// time. Whatever goes wrong is thrown as a jfr::Error.
class Recording : public Handlers {
 public:
  // A file or a JVM's repository folder; `-` is standard input.
  explicit Recording(const std::filesystem::path& path, const OpenOptions& options = {});
  // The bytes are copied.
  explicit Recording(Bytes bytes, const OpenOptions& options = {});
  // The stream must outlive the recording, and is read from other threads.
  explicit Recording(std::istream& stream, const OpenOptions& options = {});
  Recording(Recording&&) noexcept = default;
  Recording& operator=(Recording&&) noexcept = default;

  // Calls the handlers on this thread in file order, while other threads find their events. Returns false if one
  // stopped the run. An exception from a handler ends the run and comes out here.
  bool run();

  // Handles events on every thread, in no order. `setup(Handlers&, State&)` registers the handlers of one thread, which
  // has a State to itself; `merge(State& total, State&& part)` is then called here for each. A listener is called once
  // for each chunk, on any of the threads. The recording's own handlers take no part.
  template <class State, class Setup, class Merge>
  State run_parallel(Setup setup, Merge merge) {
    struct alignas(128) Part {  // Threads must not write to one cache line.
      State state{};
    };
    std::vector<std::unique_ptr<Part>> parts;
    run_parallel([&](Handlers& handlers) { setup(handlers, parts.emplace_back(std::make_unique<Part>())->state); });
    State total{};
    for (const auto& part : parts) merge(total, std::move(part->state));
    return total;
  }
  // For handlers that look after their own state. One call of `setup` runs at a time. Returns as run() does.
  bool run_parallel(const std::function<void(Handlers&)>& setup);

  // In file order, without handlers. Types are named as for on().
  EventRange events();
  EventRange events(std::string_view type_name);

  // Saves the events that `keep` accepts, or all, and only the constants that those reach.
  WriteReport write(const Destination& destination, const Predicate& keep = {});

  // About the readings so far: an open chunk, what salvage left out, a handler's type that no chunk declares.
  std::vector<std::string> warnings() const;

  detail::RecordingState& source() { return *source_; }

 private:
  std::shared_ptr<detail::RecordingState> source_;
};

}  // namespace jfr
