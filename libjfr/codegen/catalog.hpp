#pragma once

#include <map>
#include <string>
#include <vector>

#include "jfr/detail/binding.hpp"
#include "libjfr/reading/selection.hpp"

namespace jfr::codegen {

// The C++ type that can hold a field, as every chunk seen declares it.
struct MemberType {
  using Kind = detail::Shape::Kind;

  static MemberType of(const Field& field);
  void widen_for(const MemberType& other);

  Kind kind = Kind::anything;
  std::size_t array_depth = 0;
  std::size_t bytes = 0;
  bool is_unsigned = false;
  std::string struct_name;
};

// The event and struct types of any number of chunks, merged by name.
class Catalog {
 public:
  struct Member {
    std::string field_name;
    std::string label;
    MemberType type;
    bool sometimes_absent = false;
  };

  struct Entry {
    std::string label;
    std::vector<Member> members;
    bool selected = false;  // An event type that the filters keep.
  };

  void add(const Metadata& metadata, const EventSelector& selector);
  const std::map<std::string, Entry>& entries() const { return entries_; }

 private:
  Entry& merge(const Type& type);

  std::map<std::string, Entry> entries_;
};

}  // namespace jfr::codegen
