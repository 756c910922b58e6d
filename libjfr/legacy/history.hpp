#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "jfr/bytes.hpp"

namespace jfr::legacy {

// What a key meant up to the time of the checkpoint that holds it.
struct Constant {
  std::uint64_t key = 0;
  std::int64_t ticks = 0;
  Bytes value;
  std::optional<std::uint64_t> new_key;
};

// All the values that the keys of one pool had during a chunk.
class History {
 public:
  void add(const Constant& constant) { constants_.push_back(constant); }

  // Call once, between the last add() and the first find().
  void index() {
    std::stable_sort(constants_.begin(), constants_.end(), [](const Constant& left, const Constant& right) {
      return std::tie(left.key, left.ticks) < std::tie(right.key, right.ticks);
    });
    for (Constant& constant : constants_) {
      std::span<Constant>& versions = by_key_.try_emplace(constant.key, &constant, 0).first->second;
      versions = {versions.data(), versions.size() + 1};
    }
  }

  // A checkpoint describes the past, so this is the first version from `ticks` on, or else the last one.
  Constant* find(std::uint64_t key, std::int64_t ticks) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return nullptr;
    return &*std::partition_point(found->second.begin(), found->second.end() - 1,
                                  [&](const Constant& version) { return version.ticks < ticks; });
  }

  std::span<Constant> all() { return constants_; }

 private:
  std::vector<Constant> constants_;
  absl::flat_hash_map<std::uint64_t, std::span<Constant>> by_key_;
};

}  // namespace jfr::legacy
