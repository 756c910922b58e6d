#include "libjfr/api/interest.hpp"

#include "jfr/type_names.hpp"

namespace jfr::detail {

std::vector<const Type*> named_types(const TypeName& name, const Metadata& metadata) {
  const bool in_any_package = name && name->find('.') == std::string::npos && metadata.find_type(*name) == nullptr;
  std::vector<const Type*> types;
  for (const Type& type : metadata.types()) {
    if (!type.is_event) continue;
    if (!name || *name == type.modern_name || *name == (in_any_package ? simple_type_name(type.name) : type.name)) {
      types.push_back(&type);
    }
  }
  return types;
}

Interest::Interest(std::vector<TypeName> names) : names_(std::move(names)) {
  for (const TypeName& name : names_) {
    if (name) undeclared_.insert(*name);
    everything_ |= !name;
  }
}

std::shared_ptr<const std::vector<std::uint8_t>> Interest::wanted(const Metadata& metadata) {
  return wanted_.get(metadata, [&] {
    const std::lock_guard lock(mutex_);
    std::vector<std::uint8_t> wanted(metadata.types().size());
    for (const TypeName& name : names_) {
      for (const Type* type : named_types(name, metadata)) {
        wanted[type->index] = 1;
        if (name) undeclared_.erase(*name);
      }
    }
    return wanted;
  });
}

std::set<std::string> Interest::undeclared() const {
  const std::lock_guard lock(mutex_);
  return undeclared_;
}

}  // namespace jfr::detail
