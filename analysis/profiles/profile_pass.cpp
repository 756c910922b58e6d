#include "analysis/profiles/profile_pass.hpp"

#include <xxhash.h>

#include "analysis/profiles/weights.hpp"
#include "libjfr/pipeline/parallel_for.hpp"
#include "libjfr/reading/expansion_limit.hpp"

namespace jfr {
namespace {

// Events that have the same type and keys.
struct Group {
  std::size_t type_index;
  std::uint64_t stack_key;
  std::uint64_t class_key;

  auto operator<=>(const Group&) const = default;
  template <class State>
  friend State AbslHashValue(State state, const Group& group) {
    return State::combine(std::move(state), group.type_index + (group.class_key << 16), group.stack_key);
  }
};

using Tally = absl::flat_hash_map<Group, Weight>;

std::uint64_t key_in(const Type& type, Bytes payload, const Field* field) {
  if (field == nullptr) return 0;
  Cursor cursor(payload);
  for (const Field* earlier = type.fields.data(); earlier != field; ++earlier) {
    earlier->is_varint ? cursor.skip_varint() : Value::skip(*earlier, cursor);
  }
  return cursor.varint();
}

// A share of a chunk's groups as stacks, with those that came out the same added up.
struct Part {
  struct Stack {
    std::size_t end;  // In `frames`.
    std::size_t hash;
    Weight weight;
  };

  std::vector<std::uint32_t> frames;
  std::vector<Stack> stacks;
  absl::flat_hash_map<std::size_t, std::size_t> by_hash;

  std::span<const std::uint32_t> frames_of(std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : stacks[index - 1].end;
    return std::span(frames).subspan(begin, stacks[index].end - begin);
  }

  void add(std::span<const std::uint32_t> stack, const Weight& weight) {
    const std::size_t hash = XXH3_64bits(stack.data(), stack.size_bytes());
    const auto [known, is_new] = by_hash.try_emplace(hash, stacks.size());
    const auto earlier = is_new ? std::span<const std::uint32_t>() : frames_of(known->second);
    if (std::equal(earlier.begin(), earlier.end(), stack.begin(), stack.end())) {
      stacks[known->second].weight += weight;
    } else {
      frames.insert(frames.end(), stack.begin(), stack.end());
      stacks.push_back({frames.size(), hash, weight});
    }
  }
};

}  // namespace

class ProfilePass::Task : public ChunkTask {
 public:
  Task(ProfilePass& pass, const Chunk& chunk, EventSelector selector)
      : pass_(pass), chunk_(chunk), selector_(std::move(selector)) {
    for (const Type& type : chunk.metadata().types()) {
      weighers_.push_back(Weigher::of(type, pass.options_.kind));
      if (!weighers_.back()) selector_.drop(type);
    }
  }

  SliceSize slice_size() const override { return SliceSize::never_walked(); }

  Delivery process(Bytes records) override {
    Tally tally;
    std::uint64_t idle = 0;
    selector_.for_each(records, [&](const Type& type, const Record& record) {
      const Weigher& weigher = *weighers_[type.index];
      const Bytes payload = record.payload();
      const Value event(chunk_, type, payload);
      const std::uint64_t amount = weigher.amount(event);
      if (amount == 0) return;
      tally[{type.index, key_in(type, payload, weigher.stack_field()), key_in(type, payload, weigher.class_field())}] +=
          {1, amount};
      idle += weigher.is_idle(event) ? 1 : 0;
    });
    pass_.idle_samples_ += idle;
    const std::lock_guard lock(mutex_);
    for (const auto& [group, weight] : tally) tally_[group] += weight;
    return {};
  }

  Delivery finish() override {
    constexpr std::size_t groups_per_thread = 4096;
    const std::vector<Counted> groups = counted_groups();
    std::vector<Part> parts(std::min(thread_count(), groups.size() / groups_per_thread + 1));
    parallel_for(parts.size(), [&](std::size_t index) {
      const auto bound = [&](std::size_t part) { return groups.data() + groups.size() * part / parts.size(); };
      parts[index] = read_stacks({bound(index), bound(index + 1)});
    });
    return {[this, parts = std::move(parts)] {
      pass_.add_time(chunk_.header());
      for (const Part& part : parts) {
        for (std::size_t index = 0; index < part.stacks.size(); ++index) {
          pass_.add({part.frames_of(index), part.stacks[index].hash}, part.stacks[index].weight);
        }
      }
    }};
  }

 private:
  using Counted = std::pair<Group, Weight>;

  std::vector<Counted> counted_groups() {
    const auto weigher = [&](const Counted& counted) { return *weighers_[counted.first.type_index]; };
    std::vector<Counted> groups(tally_.begin(), tally_.end());
    tally_ = {};
    int best = INT_MAX;
    for (const Counted& counted : groups) {
      if (!weigher(counted).is_partial()) best = std::min(best, weigher(counted).rank());
    }
    if (best != INT_MAX) std::erase_if(groups, [&](const Counted& counted) { return weigher(counted).rank() != best; });
    std::sort(groups.begin(), groups.end(),
              [](const Counted& left, const Counted& right) { return left.first < right.first; });
    return groups;
  }

  Part read_stacks(std::span<const Counted> groups) {
    const ProfileOptions& options = pass_.options_;
    StackReader reader(chunk_, pass_.frames_, options.format == ProfileOptions::Format::pprof, options.stack_depth);
    const auto find = [&](const Field* field, std::uint64_t key) {
      return field != nullptr ? chunk_.find_constant(*field->type, key) : nullptr;
    };
    // A stack is read again for each class that it occurs with.
    const std::size_t max_frames = (64 << 20) + 4 * chunk_.bytes().size();
    Part part;
    std::vector<std::uint32_t> frames;
    for (const auto& [group, weight] : groups) {
      const Weigher& weigher = *weighers_[group.type_index];
      frames.clear();
      if (const Constant* java_class = find(weigher.class_field(), group.class_key)) {
        reader.read_class(*weigher.class_field()->type, *java_class, frames);
      }
      const std::size_t before = frames.size();
      if (const Constant* stack = find(weigher.stack_field(), group.stack_key)) {
        reader.read_stack(*weigher.stack_field()->type, *stack, frames);
      }
      if (frames.size() == before) frames.push_back(pass_.frames_.frame("[no stack]", 0));
      part.add(frames, weight);
      if (frames_read_.fetch_add(frames.size(), std::memory_order_relaxed) > max_frames) {
        throw ExpansionLimit(chunk_.bytes().data(),
                             "stacks expand beyond the limit of 4 frames a byte, plus 64 million");
      }
    }
    part.by_hash = {};
    return part;
  }

  ProfilePass& pass_;
  const Chunk& chunk_;
  EventSelector selector_;
  std::vector<std::optional<Weigher>> weighers_;  // By type index.
  std::mutex mutex_;
  Tally tally_;
  std::atomic<std::size_t> frames_read_ = 0;
};

std::unique_ptr<ChunkTask> ProfilePass::read(const Chunk& chunk, EventSelector selector) {
  return std::make_unique<Task>(*this, chunk, std::move(selector));
}

void ProfilePass::add(HashedFrames stack, const Weight& weight) {
  if (const auto known = stacks_.find(stack); known != stacks_.end()) {
    profile_.stacks[known->second].weight += weight;
    return;
  }
  constexpr std::size_t frames_per_block = 1 << 18;
  if (storage_.empty() || storage_.back().capacity() - storage_.back().size() < stack.frames.size()) {
    storage_.emplace_back().reserve(std::max(frames_per_block, stack.frames.size()));
  }
  std::vector<std::uint32_t>& block = storage_.back();
  block.insert(block.end(), stack.frames.begin(), stack.frames.end());
  stack.frames = std::span(block).last(stack.frames.size());
  stacks_.emplace(stack, profile_.stacks.size());
  profile_.stacks.push_back({stack.frames, weight});
}

// From the first chunk's start to the last one's end: those of two writers can overlap.
void ProfilePass::add_time(const ChunkHeader& header) {
  const auto end_of = [](__int128_t start, std::int64_t duration) {
    return start + std::max<std::int64_t>(duration, 0);
  };
  if (!std::exchange(has_time_, true)) profile_.start_nanos = header.start_nanos;
  const auto end = std::max(end_of(profile_.start_nanos, profile_.duration_nanos),
                            end_of(header.start_nanos, header.duration_nanos));
  profile_.start_nanos = std::min(profile_.start_nanos, header.start_nanos);
  profile_.duration_nanos = static_cast<std::int64_t>(std::min<__int128_t>(end - profile_.start_nanos, INT64_MAX));
}

void ProfilePass::conclude() {
  switch (options_.format) {
    case ProfileOptions::Format::collapsed: write_collapsed(profile_, *output_); break;
    case ProfileOptions::Format::pprof: write_pprof(profile_, *output_); break;
    case ProfileOptions::Format::html: write_flame_graph(profile_, *output_); break;
  }
  output_->commit();
}

}  // namespace jfr
