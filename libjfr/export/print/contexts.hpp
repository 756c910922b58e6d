#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "jfr/value.hpp"

namespace jfr {

// The events of a chunk that have @Contextual fields, which describe all that their thread does while they last.
class Contexts {
 public:
  struct Span {
    std::int64_t start = 0;  // In ticks.
    std::int64_t end = 0;
    const Type* type = nullptr;
    Bytes payload;
    std::size_t outer = 0;  // One past the nearest earlier span that ends later.
  };

  explicit Contexts(const Chunk& chunk);

  bool empty() const { return by_thread_.empty(); }
  // Those within which an event ended, the outermost first. An event that is a context has none.
  void find(const Value& event, std::vector<const Span*>& found) const;
  const std::vector<const Field*>& fields_of(const Type& type) const { return fields_[type.index]; }

 private:
  std::vector<std::vector<const Field*>> fields_;  // By type index.
  absl::flat_hash_map<const Constant*, std::vector<Span>> by_thread_;
};

}  // namespace jfr
