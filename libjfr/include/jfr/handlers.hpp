#pragma once

#include <memory>
#include <vector>

#include "jfr/detail/handler.hpp"

namespace jfr {

// Stands for a registered handler. Dropping it leaves the handler in place.
class Registration {
 public:
  Registration() = default;
  explicit Registration(std::weak_ptr<detail::Handler> handler) : handler_(std::move(handler)) {}

  // The handler is not called again. Allowed at any time, from within the handler too.
  void remove() const {
    if (const auto handler = handler_.lock()) handler->removed = true;
  }

 private:
  std::weak_ptr<detail::Handler> handler_;
};

// The functions that a run calls. Each takes a const reference to its subject and, if it likes, a Control&; both live
// until it returns. Those for one subject are called in the order of registration. None can be added during a run.
class Handlers {
 public:
  // For events of one type, as a struct. Throws BindingError from the run if a chunk's type does not fit the struct.
  template <class Struct, class Function>
  Registration on(Function handler) {
    static_assert(
        requires { jfr_type_name(Tag<Struct>{}); },
        "describe the struct with JFR_EVENT, or name the event type: on<Struct>(\"jdk.Name\", handler)");
    return on<Struct>(jfr_type_name(Tag<Struct>{}), std::move(handler));
  }

  // For events of one type, as an Event or a struct. A name without a dot matches in any package.
  template <class Struct = Event, class Function>
  Registration on(std::string_view type_name, Function handler) {
    return add<Struct>(Subject::event, std::move(handler), type_name);
  }

  // For every event, as an Event.
  template <class Function>
  Registration on_any(Function handler) {
    return add<Event>(Subject::event, std::move(handler));
  }

  // For each chunk come its start (a ChunkInfo), its Metadata, each Checkpoint, its events and its end (a ChunkInfo).
  template <class Function>
  Registration on_chunk_start(Function listener) {
    return add<ChunkInfo>(Subject::chunk_start, std::move(listener));
  }
  template <class Function>
  Registration on_metadata(Function listener) {
    return add<Metadata>(Subject::metadata, std::move(listener));
  }
  template <class Function>
  Registration on_checkpoint(Function listener) {
    return add<Checkpoint>(Subject::checkpoint, std::move(listener));
  }
  template <class Function>
  Registration on_chunk_end(Function listener) {
    return add<ChunkInfo>(Subject::chunk_end, std::move(listener));
  }

 private:
  using Subject = detail::Handler::Subject;
  friend detail::Dispatcher;

  template <class Argument, class Function>
  Registration add(Subject subject, Function function, std::optional<std::string_view> type_name = {}) {
    return adopt(new detail::HandlerOf<Argument, Function>(std::move(function)), subject, type_name);
  }
  // Out of line: a program can have hundreds of handlers, and shared_ptr is slow to compile for each.
  Registration adopt(detail::Handler* created, Subject subject, std::optional<std::string_view> type_name);

  std::vector<std::shared_ptr<detail::Handler>> handlers_;
  bool running_ = false;
};

}  // namespace jfr
