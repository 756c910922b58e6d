#pragma once

#include <iterator>
#include <memory>

#include "jfr/event.hpp"

namespace jfr {

namespace detail {
class EventStream;
}

// One reading of a recording, for one range-based for loop, which may be left early. An event and its views live until
// the next one is asked for. The range may outlive its Recording.
class EventRange {
 public:
  class Iterator {
   public:
    using value_type = Event;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(EventRange& range) : range_(&range), event_(range.next()) {}

    const Event& operator*() const { return *event_; }
    const Event* operator->() const { return event_; }
    bool operator==(std::default_sentinel_t /*end*/) const { return event_ == nullptr; }
    Iterator& operator++() {
      event_ = range_->next();
      return *this;
    }
    void operator++(int) { ++*this; }

   private:
    EventRange* range_;
    const Event* event_;
  };

  explicit EventRange(std::shared_ptr<detail::EventStream> stream) : stream_(std::move(stream)) {}

  Iterator begin() { return Iterator(*this); }
  static std::default_sentinel_t end() { return {}; }
  // Null after the last event.
  const Event* next();

 private:
  std::shared_ptr<detail::EventStream> stream_;
};

}  // namespace jfr
