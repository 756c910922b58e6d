#pragma once

// What handlers are given. Each of these lives until the handler returns.

#include <atomic>
#include <functional>

#include "jfr/view.hpp"

namespace jfr {

namespace detail {
class Dispatcher;
template <class Argument, class Function>
class HandlerOf;

// Of a byte of the chunk, in the uncompressed file.
std::uint64_t position_of(const Chunk& chunk, const std::uint8_t* at);
}  // namespace detail

// A self-contained part of a recording, with its own types, constants and clock.
class ChunkInfo {
 public:
  explicit ChunkInfo(detail::Scope& scope) : scope_(&scope) {}

  std::uint64_t index() const { return chunk().location().chunk; }  // In its file, from 0.
  std::uint64_t position() const { return chunk().location().offset; }
  std::uint64_t size() const { return chunk().header().size; }
  Timestamp start() const { return Timestamp(std::chrono::nanoseconds(chunk().header().start_nanos)); }
  std::chrono::nanoseconds duration() const { return std::chrono::nanoseconds(chunk().header().duration_nanos); }

  Timestamp to_time(Ticks ticks) const {
    return Timestamp(std::chrono::nanoseconds(chunk().header().timestamp_nanos(ticks.count)));
  }
  std::chrono::nanoseconds to_duration(Ticks ticks) const {
    return std::chrono::nanoseconds(chunk().header().timespan_nanos(ticks.count));
  }

  const Metadata& metadata() const { return chunk().metadata(); }
  // Null if the type or the key is not there.
  View constant(std::string_view type_name, Key key) const;

  // The decoder's own view. It lives until the listeners of the chunk's end have returned.
  const Chunk& chunk() const { return scope_->chunk(); }

 private:
  detail::Scope* scope_;
};

// A view of an event's fields.
class Event : public View {
 public:
  Event(const Type& type, const Record& record, detail::Scope& scope)
      : View(&scope, [&] { return Value(scope.chunk(), type, record.payload()); }),
        bytes_(record.bytes()),
        chunk_(scope) {}

  const Type& type() const { return *value().type(); }
  // In today's spelling, also where JDK 9 or 10 recorded it.
  std::string_view type_name() const { return type().modern_name; }
  // The epoch, for an event without a startTime.
  Timestamp start_time() const { return get<Timestamp>("startTime").value_or(Timestamp()); }
  std::chrono::nanoseconds duration() const {
    return get<std::chrono::nanoseconds>("duration").value_or(std::chrono::nanoseconds::zero());
  }

  ChunkInfo chunk() const { return chunk_; }
  // Of the event's first byte, in the uncompressed file.
  std::uint64_t position() const { return detail::position_of(chunk_.chunk(), bytes_.data()); }
  Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_;
  ChunkInfo chunk_;
};

// A record of constants.
class Checkpoint {
 public:
  Checkpoint(const Record& record, detail::Scope& scope) : record_(record), scope_(&scope) {}

  std::uint64_t position() const { return detail::position_of(scope_->chunk(), record_.begin); }
  Bytes bytes() const { return record_.bytes(); }
  // Every entry, also those that another with the same key shadows.
  void for_each_constant(const std::function<void(const Type& type, Key key, const View& value)>& visit) const;

 private:
  Record record_;
  detail::Scope* scope_;
};

// The optional second argument of every handler and listener.
class Control {
 public:
  Control(const Control&) = delete;

  // No handler or listener is called after this one returns. In a parallel run, other threads finish their event.
  void stop() { stopped_.store(true, std::memory_order_relaxed); }
  // Of the record being handled, or of the chunk's start or end, in the uncompressed file.
  std::uint64_t position() const { return detail::position_of(scope_.chunk(), at_); }
  ChunkInfo chunk() const { return ChunkInfo(scope_); }

 private:
  friend detail::Dispatcher;
  template <class Argument, class Function>
  friend class detail::HandlerOf;

  explicit Control(std::atomic<bool>& stopped) : stopped_(stopped) {}

  mutable detail::Scope scope_;
  const std::uint8_t* at_ = nullptr;
  std::atomic<bool>& stopped_;
};

}  // namespace jfr
