#pragma once

#include <absl/functional/function_ref.h>

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace jfr::detail {

// Runs a pipeline on a thread of its own, and brings its in-order steps to the thread that made this object. The sender
// sleeps meanwhile, so no more threads are busy than the pipeline has, and its memory budget and errors work as usual.
class CallerThread {
 public:
  CallerThread() = default;
  CallerThread(const CallerThread&) = delete;
  // Makes call() throw, and waits for the pipeline to end.
  ~CallerThread();

  void start(std::function<void()> pipeline);

  // From the pipeline, one at a time. Throws what `step` throws.
  void call(absl::FunctionRef<void()> step);

  // Lets the previous call() return, and runs the next step. Once the pipeline has ended, returns false or throws its
  // error.
  bool serve();

  void run(std::function<void()> pipeline) {
    start(std::move(pipeline));
    while (serve()) {
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  const absl::FunctionRef<void()>* step_ = nullptr;
  bool step_taken_ = false;
  std::exception_ptr step_error_;
  bool ended_ = false;
  std::exception_ptr error_;
  bool cancelled_ = false;
  std::thread thread_;
};

}  // namespace jfr::detail
