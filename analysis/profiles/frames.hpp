#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>

#include "analysis/profiles/profile.hpp"
#include "jfr/value.hpp"

namespace jfr {

// Gives each distinct name and line one place in a profile, whatever chunk it comes from. Thread-safe.
class FrameTable {
 public:
  explicit FrameTable(Profile& profile) : profile_(profile) {}

  std::uint32_t frame(const std::string& function, std::int32_t line);

 private:
  Profile& profile_;
  std::mutex mutex_;
  std::size_t name_bytes_ = 0;
  absl::flat_hash_map<std::string, std::uint32_t> functions_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::int32_t>, std::uint32_t> frames_;
};

// Turns one chunk's stack traces into frames of the table, on one thread.
class StackReader {
 public:
  StackReader(const Chunk& chunk, FrameTable& table, bool with_lines, std::size_t depth)
      : chunk_(chunk), table_(table), with_lines_(with_lines), depth_(depth) {}

  // Both append. A class is the innermost frame of its stack.
  void read_class(const Type& type, const Constant& java_class, std::vector<std::uint32_t>& frames);
  void read_stack(const Type& type, const Constant& stack, std::vector<std::uint32_t>& frames);

 private:
  struct Site {
    std::uint64_t method = 0;
    std::int32_t line = 0;
    std::uint32_t frame = UINT32_MAX;
  };

  void read_plain_frames(const Value& array, const Field& method, std::vector<std::uint32_t>& frames);
  std::uint32_t frame_at(const Type& methods, std::uint64_t key, std::int32_t line);

  static constexpr int recent_bits = 12;

  const Chunk& chunk_;
  FrameTable& table_;
  bool with_lines_;
  std::size_t depth_;
  const Type* method_type_ = nullptr;  // That `recent_` and `sites_` are about.
  std::vector<Site> recent_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::int32_t>, std::uint32_t> sites_;
  absl::flat_hash_map<const Constant*, std::uint32_t> classes_;
};

}  // namespace jfr
