#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace jfr::profiles {

inline constexpr std::uint32_t no_frame = UINT32_MAX;

// The flame graph page has these in the same order.
enum class FrameType : std::uint8_t { other, interpreted, c1, compiled, inlined, native, cpp, kernel, java_class };

struct Frame {
  std::uint32_t name = 0;
  FrameType type = FrameType::other;
  std::int64_t line = 0;  // 0 if unknown or not wanted. A thread has its id here.
};

// Gives each distinct name, frame and stack one number, whatever chunk or recording it comes from. The numbers of
// names and frames depend on the threads' timing, so output must not.
class StackTable {
 public:
  // Thread-safe, but not while anything is read.
  std::uint32_t add_frame(const std::string& name, FrameType type = FrameType::other, std::int64_t line = 0);
  // From one thread at a time. The frames are innermost first, and there is at least one.
  std::uint32_t add_stack(std::span<const std::uint32_t> frames, std::size_t hash);
  static std::size_t hash(std::span<const std::uint32_t> frames);

  const std::deque<std::string>& names() const { return names_; }
  std::span<const Frame> frames() const { return frames_; }
  const std::string& name_of(std::uint32_t frame) const { return names_[frames_[frame].name]; }
  std::span<const std::uint32_t> stack(std::uint32_t number) const { return stacks_[number]; }

  // The frames by name, line and type: an order that is the same on every run.
  std::vector<std::uint32_t> sorted_frames() const;

 private:
  struct HashedStack {
    std::span<const std::uint32_t> frames;
    std::size_t hash;

    bool operator==(const HashedStack& other) const {
      return hash == other.hash && std::equal(frames.begin(), frames.end(), other.frames.begin(), other.frames.end());
    }
    template <class State>
    friend State AbslHashValue(State state, const HashedStack& key) {
      return State::combine(std::move(state), key.hash);
    }
  };

  std::mutex mutex_;
  std::size_t name_bytes_ = 0;
  std::deque<std::string> names_;
  absl::flat_hash_map<std::string_view, std::uint32_t, std::hash<std::string_view>, std::equal_to<>> name_numbers_;
  std::vector<Frame> frames_;
  absl::flat_hash_map<std::tuple<std::uint32_t, FrameType, std::int64_t>, std::uint32_t> frame_numbers_;

  std::vector<std::vector<std::uint32_t>> storage_;  // Of the stacks' frames. No part ever grows past its capacity.
  std::vector<std::span<const std::uint32_t>> stacks_;
  absl::flat_hash_map<HashedStack, std::uint32_t> stack_numbers_;
};

}  // namespace jfr::profiles
