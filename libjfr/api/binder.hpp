#pragma once

#include <deque>
#include <map>
#include <string>

#include "jfr/detail/binding.hpp"

namespace jfr::detail {

// A struct matched with an event type by field names, with every struct that it reaches. It points into the metadata.
class BoundStruct {
 public:
  // Throws BindingError.
  BoundStruct(const CppType& shape, const Type& type);
  BoundStruct(const BoundStruct&) = delete;

  const Binding& binding() const { return *root_; }

 private:
  const Binding* bind(const CppType& shape, const Type& type, const std::string& path);
  void bind_field(Slot& slot, const CppType& shape, const std::string& path);

  std::map<std::pair<const void*, const Type*>, Binding> bindings_;
  std::deque<Slot> elements_;
  const Binding* root_;
};

}  // namespace jfr::detail
