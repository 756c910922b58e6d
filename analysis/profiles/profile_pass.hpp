#pragma once

#include <absl/container/flat_hash_map.h>

#include "analysis/profiles/frames.hpp"
#include "libjfr/writing/event_pass.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr {

struct ProfileOptions {
  enum class Format : std::uint8_t { collapsed, pprof, html };

  Format format = Format::collapsed;
  ProfileKind kind = ProfileKind::cpu;
  std::size_t stack_depth = SIZE_MAX;
};

// Adds up a recording's stacks, and writes them at the end.
class ProfilePass : public EventPass {
 public:
  ProfilePass(Treatment treatment, OutputOpener open, const ProfileOptions& options)
      : EventPass(std::move(treatment)), open_(std::move(open)), options_(options), profile_{.kind = options.kind} {}

  void begin() override { output_ = open_(); }

  bool found_nothing() const { return profile_.stacks.empty(); }
  // Of a CPU profile: the samples that were taken of sleeping threads.
  std::uint64_t idle_samples() const { return idle_samples_; }

 private:
  class Task;

  struct HashedFrames {
    std::span<const std::uint32_t> frames;
    std::size_t hash;

    bool operator==(const HashedFrames& other) const {
      return hash == other.hash && std::equal(frames.begin(), frames.end(), other.frames.begin(), other.frames.end());
    }
    template <class State>
    friend State AbslHashValue(State state, const HashedFrames& key) {
      return State::combine(std::move(state), key.hash);
    }
  };

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override;
  void conclude() override;
  void add(HashedFrames stack, const Weight& weight);
  void add_time(const ChunkHeader& header);

  OutputOpener open_;
  std::unique_ptr<Output> output_;
  ProfileOptions options_;
  Profile profile_;
  FrameTable frames_{profile_};
  std::vector<std::vector<std::uint32_t>> storage_;  // Of the stacks' frames. No part ever grows past its capacity.
  absl::flat_hash_map<HashedFrames, std::size_t> stacks_;
  std::atomic<std::uint64_t> idle_samples_ = 0;
  bool has_time_ = false;
};

}  // namespace jfr
