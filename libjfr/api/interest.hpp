#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libjfr/reading/metadata_memo.hpp"

namespace jfr::detail {

// Nothing stands for every event type.
using TypeName = std::optional<std::string>;

// A name without a dot is tried in every package, unless a type has just that name.
std::vector<const Type*> named_types(const TypeName& name, const Metadata& metadata);

// The event types that one reading asks for. Thread-safe.
class Interest {
 public:
  explicit Interest(std::vector<TypeName> names);

  bool wants_everything() const { return everything_; }
  // Nonzero for each wanted type, by its index.
  std::shared_ptr<const std::vector<std::uint8_t>> wanted(const Metadata& metadata);
  // The names that none of the metadata so far has declared.
  std::set<std::string> undeclared() const;

 private:
  std::vector<TypeName> names_;
  bool everything_ = false;
  MetadataMemo<std::vector<std::uint8_t>> wanted_;
  mutable std::mutex mutex_;
  std::set<std::string> undeclared_;
};

}  // namespace jfr::detail
