#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace jfr::filters {

// Lends objects to one thread at a time, so that their caches stay warm from task to task. It must outlive the loans.
template <class Object>
class Lender {
 public:
  // The arguments construct a new object if all are lent.
  template <class... Arguments>
  std::shared_ptr<Object> borrow(const Arguments&... arguments) {
    std::unique_ptr<Object> object;
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
      object = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!object) object = std::make_unique<Object>(arguments...);
    return {object.release(), [this](Object* returned) {
              const std::lock_guard lock(mutex_);
              idle_.emplace_back(returned);
            }};
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Object>> idle_;
};

}  // namespace jfr::filters
