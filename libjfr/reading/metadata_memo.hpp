#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "jfr/metadata.hpp"

namespace jfr {

// What a job derives from a chunk's types, kept for the next chunks with the same metadata. Thread-safe.
template <class Derived>
class MetadataMemo {
 public:
  // `derive()` returns a Derived, which may point into the metadata. One call runs at a time.
  template <class Derive>
  std::shared_ptr<const Derived> get(const Metadata& metadata, Derive derive) {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : recent_) {
      if (entry->metadata.get() == &metadata) return {entry, &entry->derived};
    }
    const std::shared_ptr<Entry> entry(new Entry{metadata.shared_from_this(), derive()});
    if (recent_.size() == capacity) recent_.pop_back();
    recent_.push_front(entry);
    return {entry, &entry->derived};
  }

 private:
  static constexpr std::size_t capacity = 8;

  struct Entry {
    std::shared_ptr<const Metadata> metadata;
    Derived derived;
  };

  std::mutex mutex_;
  std::deque<std::shared_ptr<Entry>> recent_;
};

}  // namespace jfr
