#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "jfr/bytes.hpp"
#include "jfr/type.hpp"

namespace jfr {

struct ElementTree;

// The types that a chunk declares. Chunks whose metadata has equal content share one object.
class Metadata : public std::enable_shared_from_this<Metadata> {
 public:
  // From the part of a metadata record after its id. Recently seen content is not decoded again.
  static std::shared_ptr<const Metadata> of(Bytes body);

  explicit Metadata(Bytes body);
  ~Metadata();

  std::span<const Type> types() const { return types_; }

  // These return null if there is no such type. Several types can have one name; a JDK 9 type has two.
  const Type* find_type(std::string_view name) const;
  const Type* type(std::uint64_t id) const;
  const Type* event_type(std::uint64_t id) const {
    return id < events_by_id_.size() ? events_by_id_[id] : rare_event_type(id);
  }
  const Type* string_type() const { return string_type_; }

  // Of the recording machine's time zone.
  std::int32_t utc_offset_seconds() const { return utc_offset_seconds_; }

  const ElementTree& tree() const { return *tree_; }

 private:
  const Type* rare_event_type(std::uint64_t id) const;

  std::unique_ptr<const ElementTree> tree_;
  std::vector<Type> types_;
  std::unordered_map<std::uint64_t, const Type*> by_id_;
  std::unordered_map<std::string_view, const Type*> by_name_;
  std::vector<const Type*> events_by_id_;
  const Type* string_type_ = nullptr;
  std::int32_t utc_offset_seconds_ = 0;
};

}  // namespace jfr
