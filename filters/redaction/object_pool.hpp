#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace jfr::filters {

// Lends objects to one thread at a time, so that their caches stay warm from task to task. It must outlive the loans.
template <class Object>
class ObjectPool {
 public:
  explicit ObjectPool(std::function<std::unique_ptr<Object>()> make) : make_(std::move(make)) {}

  std::shared_ptr<Object> borrow() {
    std::unique_ptr<Object> object;
    if (const std::lock_guard lock(mutex_); idle_.empty()) {
      idle_.reserve(++made_);  // So that giving it back cannot fail.
    } else {
      object = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!object) object = make_();
    return {object.release(), [this](Object* returned) {
              const std::lock_guard lock(mutex_);
              idle_.emplace_back(returned);
            }};
  }

 private:
  std::function<std::unique_ptr<Object>()> make_;
  std::mutex mutex_;
  std::size_t made_ = 0;
  std::vector<std::unique_ptr<Object>> idle_;
};

}  // namespace jfr::filters
