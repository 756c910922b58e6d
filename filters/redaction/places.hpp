#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "jfr/type.hpp"

namespace jfr::filters {

using PlaceIndex = std::uint32_t;

// Numbers the places that reports name, such as `jdk.JavaExceptionThrow/message`. Thread-safe.
class Places {
 public:
  // As a field rule would name it.
  PlaceIndex of(const Type& type, const Field* field) {
    std::string name = type.is_event ? "" : "cp/";
    name += type.name;
    if (field != nullptr) name.append("/").append(field->name);
    return of(std::move(name));
  }

  PlaceIndex of(std::string name) {
    const std::lock_guard lock(mutex_);
    const auto [entry, added] = indices_.try_emplace(name, static_cast<PlaceIndex>(names_.size()));
    if (added) names_.push_back(std::move(name));
    return entry->second;
  }

  std::string name(PlaceIndex place) const {
    const std::lock_guard lock(mutex_);
    return names_[place];
  }

 private:
  mutable std::mutex mutex_;
  absl::flat_hash_map<std::string, PlaceIndex> indices_;
  std::vector<std::string> names_;
};

}  // namespace jfr::filters
