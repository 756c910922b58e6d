#include "libjfr/api/caller_thread.hpp"

#include <utility>

#include "jfr/error.hpp"

namespace jfr::detail {
namespace {

std::exception_ptr error_of(absl::FunctionRef<void()> work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

CallerThread::~CallerThread() {
  {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void CallerThread::start(std::function<void()> pipeline) {
  thread_ = std::thread([this, pipeline = std::move(pipeline)] {
    std::exception_ptr error = error_of(pipeline);
    const std::lock_guard lock(mutex_);
    error_ = std::move(error);
    ended_ = true;
    changed_.notify_all();
  });
}

void CallerThread::call(absl::FunctionRef<void()> step) {
  std::unique_lock lock(mutex_);
  step_ = &step;
  changed_.notify_all();
  changed_.wait(lock, [this] { return step_ == nullptr || cancelled_; });
  if (cancelled_) throw Error("the reading was abandoned");
  if (step_error_) std::rethrow_exception(std::exchange(step_error_, nullptr));
}

bool CallerThread::serve() {
  std::unique_lock lock(mutex_);
  if (std::exchange(step_taken_, false)) {
    step_ = nullptr;
    changed_.notify_all();
  }
  changed_.wait(lock, [this] { return step_ != nullptr || ended_; });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  if (ended_) return false;
  step_taken_ = true;
  step_error_ = error_of(*step_);
  return true;
}

}  // namespace jfr::detail
