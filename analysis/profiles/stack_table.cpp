#include "analysis/profiles/stack_table.hpp"

#include <xxhash.h>

#include <algorithm>
#include <numeric>

#include "jfr/error.hpp"
#include "jfr/limits.hpp"

namespace jfr::profiles {

std::uint32_t StackTable::add_frame(const std::string& name, FrameType type, std::int64_t line) {
  const std::lock_guard lock(mutex_);
  auto named = name_numbers_.find(name);
  if (named == name_numbers_.end()) {
    name_bytes_ += name.size();
    if (name_bytes_ > limits::rendered_bytes) throw Error("the names of methods expand beyond the limit of 512 MiB");
    names_.push_back(name);
    named = name_numbers_.emplace(names_.back(), names_.size() - 1).first;
  }
  const auto [placed, is_new] = frame_numbers_.try_emplace({named->second, type, line}, frames_.size());
  if (is_new) frames_.push_back({named->second, type, line});
  return placed->second;
}

std::size_t StackTable::hash(std::span<const std::uint32_t> frames) {
  return XXH3_64bits(frames.data(), frames.size_bytes());
}

std::uint32_t StackTable::add_stack(std::span<const std::uint32_t> frames, std::size_t hash) {
  if (const auto known = stack_numbers_.find(HashedStack{frames, hash}); known != stack_numbers_.end()) {
    return known->second;
  }
  if (storage_.empty() || storage_.back().capacity() - storage_.back().size() < frames.size()) {
    const std::size_t block_frames = std::size_t{1} << std::min<std::size_t>(10 + storage_.size(), 18);
    storage_.emplace_back().reserve(std::max(block_frames, frames.size()));
  }
  std::vector<std::uint32_t>& block = storage_.back();
  block.insert(block.end(), frames.begin(), frames.end());
  stacks_.push_back(std::span(block).last(frames.size()));
  stack_numbers_.emplace(HashedStack{stacks_.back(), hash}, stacks_.size() - 1);
  return stacks_.size() - 1;
}

std::vector<std::uint32_t> StackTable::sorted_frames() const {
  const auto key = [&](std::uint32_t frame) {
    return std::tie(name_of(frame), frames_[frame].line, frames_[frame].type);
  };
  std::vector<std::uint32_t> sorted(frames_.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::sort(sorted, {}, key);
  return sorted;
}

}  // namespace jfr::profiles
