#pragma once

#include <array>

#include "libjfr/legacy/layouts.hpp"

namespace jfr::legacy {

// Rewrites events and constants in today's encoding. Keys are looked up as of a time: an event's end, or the
// checkpoint of the constant that holds them.
class ValueTranslator {
 public:
  // The pools' histories must be complete.
  explicit ValueTranslator(Layouts& layouts);

  // Appends the records that an old one becomes. Bytes after its fields stay at their ends.
  void put_records(Buffer& out, const EventLayout& event, Reader in);

  // Adds the constant to its new pool at the first call.
  std::uint64_t new_key(OldPool& pool, Constant& constant);

 private:
  // The struct that a member belongs to.
  struct Owner {
    const Layout& layout;
    Reader in;
    std::int64_t ticks;
  };

  struct Target {
    OldPool* pool = nullptr;
    Constant* constant = nullptr;
  };

  struct RecentFrame {
    struct Key {
      const Member* member = nullptr;
      std::int64_t ticks = 0;
      std::uint64_t head = 0;  // Its stored bytes, which may overlap.
      std::uint64_t middle = 0;
      std::uint64_t tail = 0;

      bool operator==(const Key&) const = default;
    };
    Key key;
    std::array<char, 23> translation{};
    std::uint8_t size = 0;
  };

  void put_event(Buffer& out, const EventLayout& event, Reader in);
  void put_struct(Buffer& out, const Layout& layout, Reader& in, std::int64_t ticks);
  void put_members_of_any_width(Buffer& out, Reader& in, const Owner& owner);
  void put_member(Buffer& out, const Member& member, Reader in, const Owner& owner);
  void put_item(Buffer& out, const Member& member, Reader& in, std::int64_t ticks);
  void put_frames(Buffer& out, const Member& member, Reader in, std::int64_t ticks);
  // These two add nothing for a frame that is left out.
  void put_recent_frame(Buffer& out, const Member& member, Reader& in, std::int64_t ticks);
  void put_frame(Buffer& out, const Member& member, Reader& in, std::int64_t ticks);
  bool is_recorders(const Target& method);
  // The constant that a struct's field leads to; nulls if there is none.
  Target follow(Bytes value, const Struct& structure, std::string_view field, std::int64_t ticks);
  Target follow(const Target& owner, std::string_view field);
  std::uint64_t new_key(OldPool* pool, std::uint64_t key, std::int64_t ticks);
  std::uint64_t translate(OldPool& pool, Constant& constant);
  std::uint64_t thread_key(std::uint64_t os_id, std::int64_t ticks, Constant* java_thread = nullptr);
  std::uint64_t loader_key(OldPool* classes, std::uint64_t key, std::int64_t ticks);
  std::uint64_t package_key(OldPool* symbols, std::uint64_t key, std::int64_t ticks);
  std::uint64_t declared_event_id(std::uint64_t id, const Owner& owner) const;

  Layouts& layouts_;
  OldPool* os_threads_;
  OldPool* java_threads_ = nullptr;
  History os_ids_;  // The Java threads again, each under its OS thread's id, with its own id as `new_key`.
  absl::flat_hash_map<std::tuple<std::uint64_t, const Constant*, const Constant*>, std::uint64_t> thread_keys_;
  absl::flat_hash_map<const Constant*, std::uint64_t> package_keys_;
  absl::flat_hash_map<const Constant*, bool> recorder_methods_;
  std::vector<RecentFrame> recent_frames_;
  int recent_frames_shift_ = 0;
  std::vector<Reader> fields_;  // A stack: where each field of each struct in progress starts.
  Buffer payload_;
  std::pair<std::string_view, std::string> setting_;  // Name and value.
  std::uint32_t event_id_ = 0;
  int depth_ = 0;
};

}  // namespace jfr::legacy
