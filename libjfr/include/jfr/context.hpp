#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

namespace jfr {

namespace detail {
class ContextState;
}

// What readings share: the number of threads, the plans and struct bindings of recently seen metadata, and buffers.
// Give one to each of many recordings. Copies are the same context, and any thread may use it.
class Context {
 public:
  Context() : Context(0) {}
  // 0 is one thread for each core.
  explicit Context(std::size_t threads);

  // The wall-clock time of every run and write that has ended, handlers included.
  std::chrono::nanoseconds total_time() const;
  // How often a struct had to be matched with a type. It stays put while recordings declare the same types.
  std::uint64_t compiled_bindings() const;

  detail::ContextState& shared() const { return *shared_; }

 private:
  std::shared_ptr<detail::ContextState> shared_;
};

}  // namespace jfr
