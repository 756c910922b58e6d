#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <type_traits>

#include "jfr/event.hpp"
#include "jfr/typed.hpp"

namespace jfr::detail {

// A function of the user's, and what it is called for.
class Handler {
 public:
  enum class Subject : std::uint8_t { event, chunk_start, metadata, checkpoint, chunk_end };

  // An event's type, and how a struct is read from it. Listeners have neither.
  struct Target {
    Handler* handler = nullptr;
    const Type* type = nullptr;
    const Binding* binding = nullptr;
  };

  virtual ~Handler() = default;
  // The record starts at the control's position. Its payload is passed in registers, which a Record would not be.
  virtual void call(const Target& target, Cursor payload, Control& control) = 0;

  Subject subject = Subject::event;
  std::optional<std::string> type_name;  // Without one, every event is handled.
  std::optional<CppType> shape;          // Of a typed handler's struct.
  std::atomic<bool> removed = false;
};

template <class Argument>
concept Untyped = OneOf<Argument, Event, ChunkInfo, Metadata, Checkpoint>;

template <class Argument, class Function>
class HandlerOf final : public Handler {
 public:
  explicit HandlerOf(Function function) : function_(std::move(function)) {
    if constexpr (!Untyped<Argument>) shape = Codec<Argument>::shape();
  }

  void call(const Target& target, Cursor payload, Control& control) override {
    Scope& scope = control.scope_;
    [[maybe_unused]] const Record record{control.at_, payload.at(), payload.at() + payload.remaining()};
    if constexpr (std::same_as<Argument, Event>) {
      invoke(Event(*target.type, record, scope), control);
    } else if constexpr (std::same_as<Argument, ChunkInfo>) {
      invoke(ChunkInfo(scope), control);
    } else if constexpr (std::same_as<Argument, Metadata>) {
      invoke(scope.chunk().metadata(), control);
    } else if constexpr (std::same_as<Argument, Checkpoint>) {
      invoke(Checkpoint(record, scope), control);
    } else {
      read_struct(*target.binding, payload, scope, event_);
      invoke(event_, control);
    }
  }

 private:
  void invoke(const Argument& argument, Control& control) {
    if constexpr (std::is_invocable_v<Function&, const Argument&, Control&>) {
      function_(argument, control);
    } else {
      static_assert(std::is_invocable_v<Function&, const Argument&>,
                    "a handler takes a const reference to its subject, and optionally a jfr::Control&");
      function_(argument);
    }
  }

  Function function_;
  // Reused, so that its strings and vectors keep their memory.
  std::conditional_t<Untyped<Argument>, std::nullptr_t, Argument> event_{};
};

}  // namespace jfr::detail
