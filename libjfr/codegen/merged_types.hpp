#pragma once

#include <map>
#include <string>
#include <vector>

#include "jfr/detail/binding.hpp"
#include "libjfr/writing/event_pass.hpp"

namespace jfr::codegen {

// The C++ type that can hold a field, as every chunk seen declares it.
struct MemberType {
  using Kind = detail::CppType::Kind;

  static MemberType of(const Field& field);
  void widen_for(const MemberType& other);

  Kind kind = Kind::anything;
  std::size_t array_depth = 0;
  std::size_t bytes = 0;
  bool is_unsigned = false;
  std::string struct_name;
};

// The event and struct types of any number of chunks, merged by name.
class MergedTypes {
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

// Adds each chunk's types to the merged ones, in file order. It looks at no event.
class MergeTypesPass : public EventPass {
 public:
  MergeTypesPass(Treatment treatment, MergedTypes& merged) : EventPass(std::move(treatment)), merged_(merged) {}

 private:
  class Task : public ChunkTask {
   public:
    explicit Task(Delivery delivery) : delivery_(std::move(delivery)) {}

    SliceSize slice_size() const override { return SliceSize::whole_chunk(); }
    Delivery finish() override { return std::move(delivery_); }

   private:
    Delivery delivery_;
  };

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override {
    return std::make_unique<Task>(
        Delivery{[this, &chunk, selector = std::move(selector)] { merged_.add(chunk.metadata(), selector); }});
  }

  MergedTypes& merged_;
};

}  // namespace jfr::codegen
