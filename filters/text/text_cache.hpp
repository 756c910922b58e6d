#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>

#include "libjfr/encoding/text_hash.hpp"

namespace jfr::filters {

// What one thread has worked out for short texts. It forgets everything once it is full.
template <class Result>
class TextCache {
 public:
  // The reference lasts until the next call.
  template <class Compute>
  const Result& get(std::string_view text, Compute compute) {
    if (const auto known = results_.find(text); known != results_.end()) return known->second;
    if (results_.size() == capacity) results_.clear();
    return results_.emplace(std::string(text), compute()).first->second;
  }

 private:
  static constexpr std::size_t capacity = 1 << 13;

  absl::flat_hash_map<std::string, Result, TextHash, std::equal_to<>> results_;
};

}  // namespace jfr::filters
