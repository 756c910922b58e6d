#include "libjfr/api/context_state.hpp"

#include <absl/cleanup/cleanup.h>

#include "jfr/context.hpp"

namespace jfr {
namespace detail {
namespace {

constexpr std::size_t most_spare_buffers = 16;
constexpr std::size_t most_spare_runs = 1 << 16;

}  // namespace

std::shared_ptr<const ContextState::Bindings> ContextState::bindings_of(const Metadata& metadata) {
  return bindings_.get(metadata, [] { return Bindings(); });
}

std::shared_ptr<const Binding> ContextState::bind(const CppType& shape, const Type& type, const Metadata& metadata) {
  const auto bindings = bindings_of(metadata);
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = bindings->by_struct_and_type.try_emplace({&shape.members(), &type}, shape, type);
  if (is_new) ++compiled_bindings_;
  return {bindings, &entry->second.binding()};
}

Runs ContextState::take_runs() {
  const std::lock_guard lock(mutex_);
  if (spare_runs_.empty()) return {};
  Runs runs = std::move(spare_runs_.back());
  spare_runs_.pop_back();
  return runs;
}

void ContextState::give_back(Runs runs) {
  runs.clear();
  const std::lock_guard lock(mutex_);
  if (spare_runs_.size() < most_spare_buffers && runs.capacity() <= most_spare_runs) {
    spare_runs_.push_back(std::move(runs));
  }
}

void ContextState::run(Job job) {
  const absl::Cleanup add_time = [this, start = std::chrono::steady_clock::now()] {
    total_nanos_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  };
  run_job(std::move(job), options_);
}

}  // namespace detail

Context::Context(std::size_t threads) : shared_(std::make_shared<detail::ContextState>(threads)) {}

std::chrono::nanoseconds Context::total_time() const { return shared_->total_time(); }

std::uint64_t Context::compiled_bindings() const { return shared_->compiled_bindings(); }

}  // namespace jfr
