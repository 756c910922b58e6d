#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <map>
#include <set>
#include <string>

#include "libjfr/legacy/declarations.hpp"
#include "libjfr/legacy/history.hpp"
#include "libjfr/legacy/shapes.hpp"

namespace jfr::legacy {

// A constant pool of the translation. Each distinct value gets its own key.
class NewPool {
 public:
  NewPool(NewType& type, std::uint64_t first_key) : type_(type), first_key_(first_key) {}

  NewType& type() const { return type_; }
  bool empty() const { return keys_.empty(); }
  // No entry has this key.
  std::uint64_t null_key() const { return first_key_ > 0 ? 0 : INT32_MAX; }

  std::uint64_t key_of(const Buffer& value);
  std::uint64_t key_of_text(std::string_view text);

  // As a checkpoint holds it.
  void put(Buffer& out) const;

 private:
  NewType& type_;
  std::uint64_t first_key_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> keys_;  // By a 128-bit hash.
  Buffer entries_;
  Buffer empty_text_;  // Goes last: JDK 17 and later read it as null if it is the first UTF-8 string of its field.
};

struct Layout;

struct OldPool {
  // The three kinds of thread become one type, and the Java API's pools of text become the string pool.
  enum class Role : std::uint8_t { plain, symbol, text, os_thread, java_thread, vm_thread };

  const ContentType* type = nullptr;
  Role role = Role::plain;
  NewPool* target = nullptr;
  const Layout* layout = nullptr;  // If plain.
  History history;
};

// One field of the translation.
struct Member {
  Conversion conversion = Conversion::copy;
  const Field* field = nullptr;    // Where the value comes from; null if the recording lacks it.
  OldPool* pool = nullptr;         // If that is a key.
  const Layout* nested = nullptr;  // If that is a struct.
  std::uint64_t factor = 1;        // If that is a number in another unit than it declares.
};

struct Layout {
  const Struct* source = nullptr;
  std::vector<Member> members;
};

struct EventLayout {
  const EventType* type = nullptr;
  const Layout* layout = nullptr;
  bool holds_settings = false;
};

// Decides what each old type becomes, and declares it.
class Layouts {
 public:
  Layouts(const Schema& schema, Declarations& declarations);

  void add_event(const EventType& old);

  // These return null if the chunk does not declare it.
  const EventLayout* event(std::uint64_t id) const;
  const EventLayout* event_with_path(std::string_view path) const;
  OldPool* pool(std::uint32_t content);

  std::map<std::uint32_t, OldPool>& old_pools() { return old_pools_; }
  const std::deque<NewPool>& new_pools() const { return new_pools_; }

  // The pools that the translation has whatever the chunk declares.
  struct Core {
    NewPool* strings;
    NewPool* symbols;
    NewPool* threads;
    NewPool* groups;
    NewPool* classes;
    NewPool* loaders;
    NewPool* packages;
  };
  const Core& core() const { return core_; }

 private:
  NewPool& add_pool(NewType& type, std::uint64_t first_key = 1);
  void add_old_pool(const ContentType& content);
  void declare_core_types();
  const Layout& add_layout(NewType& type, const Struct& source, std::set<std::string> taken = {});
  Member add_member(NewType& owner, const std::string& name, const Field* field, Conversion conversion);
  Member add_copy(NewType& owner, const std::string& name, const Field& field, Unit unit);

  const Schema& schema_;
  Declarations& declare_;
  Core core_{};
  std::deque<NewPool> new_pools_;
  std::map<std::uint32_t, OldPool> old_pools_;
  std::deque<Layout> layouts_;
  std::map<const Struct*, std::pair<const NewType*, const Layout*>> inline_structs_;
  absl::flat_hash_map<std::uint64_t, EventLayout> events_;
  std::map<std::string_view, std::uint64_t> event_ids_by_path_;
};

}  // namespace jfr::legacy
