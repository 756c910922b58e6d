#include <list>
#include <mutex>
#include <string>

#include "jfr/limits.hpp"
#include "jfr/metadata.hpp"

namespace jfr {
namespace {

// By content, since metadata ids repeat between and even within recordings.
class MetadataCache {
 public:
  std::shared_ptr<const Metadata> get(Bytes body) {
    const std::shared_ptr<Entry> entry = find_or_add(as_text(body));
    // Whoever else needs this content waits here, and so all get the same object.
    const std::lock_guard lock(entry->decoding);
    if (!entry->metadata) entry->metadata = std::make_shared<Metadata>(body);
    return entry->metadata;
  }

 private:
  // HotSpot's metadata takes 100 KB, and ten times that once decoded.
  static constexpr std::size_t budget = 2 << 20;
  static constexpr std::size_t most_entries = 64;

  struct Entry {
    std::string body;
    std::mutex decoding;
    std::shared_ptr<const Metadata> metadata;
  };

  std::shared_ptr<Entry> find_or_add(std::string_view body) {
    const std::lock_guard lock(mutex_);
    for (auto entry = recent_.begin(); entry != recent_.end(); ++entry) {
      if ((*entry)->body != body) continue;
      recent_.splice(recent_.begin(), recent_, entry);
      return recent_.front();
    }
    for (; bytes_ > budget || recent_.size() >= most_entries; recent_.pop_back()) bytes_ -= recent_.back()->body.size();
    bytes_ += body.size();
    recent_.emplace_front(std::make_shared<Entry>())->body = body;
    return recent_.front();
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> recent_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<const Metadata> Metadata::of(Bytes body) {
  // Never destroyed: freeing it at exit would only cost time.
  static auto* const cache = new MetadataCache;
  return body.size() > limits::metadata_bytes ? std::make_shared<Metadata>(body) : cache->get(body);
}

}  // namespace jfr
