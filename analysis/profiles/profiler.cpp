#include "analysis/profiles/profiler.hpp"

#include <absl/container/flat_hash_set.h>

#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>

#include "analysis/profiles/chunk_samples.hpp"
#include "libjfr/model/java_names.hpp"
#include "libjfr/pipeline/parallel_for.hpp"
#include "libjfr/reading/expansion_limit.hpp"
#include "libjfr/writing/event_pass.hpp"

namespace jfr::profiles {
namespace {

using filters::Interval;

// Of the sources that describe one stretch of time, the least of these is counted.
struct Standing {
  bool lacks_stacks = false;
  bool is_partial = false;
  int rank = 0;

  auto operator<=>(const Standing&) const = default;
};

// The samples of one event type in one chunk, once they have left it.
struct Segment {
  struct Group {
    Place place;
    std::uint8_t slot = 0;
    Weight weight;
  };

  // Whether no other source could take its place.
  bool is_final() const {
    return kind == ProfileKind::events || (kind != ProfileKind::live && standing <= Standing{.rank = 0});
  }
  std::int64_t time_of(const Group& group) const {
    return extent.first +
           static_cast<std::int64_t>(static_cast<double>(extent.nanos()) * (group.slot + 0.5) / slot_count);
  }

  std::size_t request = 0;
  ProfileKind kind = ProfileKind::cpu;
  std::string description;
  Standing standing;
  Unit unit = Unit::none;
  std::int64_t period = 0;
  Interval extent;
  std::vector<Group> groups;
};

// Leaves those of the best standing, and returns it.
Standing keep_best(std::vector<SourceSamples>& found) {
  struct Votes {
    std::uint64_t with_stack = 0;
    std::uint64_t without = 0;
    bool is_partial = true;
  };
  std::map<int, Votes> ranks;
  for (const SourceSamples& samples : found) {
    Votes& votes = ranks[samples.rank];
    votes.is_partial &= samples.source.is_partial;
    for (const auto& [keys, weight] : samples.groups) {
      const bool has_stack = keys.stack != 0;
      (has_stack ? votes.with_stack : votes.without) += weight.events;
    }
  }
  Standing best{true, true, INT_MAX};
  for (const auto& [rank, votes] : ranks)
    best = std::min(best, {votes.with_stack < votes.without, votes.is_partial, rank});
  // The events of a named type all count.
  if (found.front().source.kind != ProfileKind::events) {
    std::erase_if(found, [&](const SourceSamples& samples) { return samples.rank != best.rank; });
  }
  return best;
}

// A share of a chunk's stacks, as frames of the table.
struct ReadStacks {
  std::vector<std::uint32_t> frames;
  std::vector<std::pair<std::size_t, std::size_t>> ends_and_hashes;
};

}  // namespace

struct Profiler::Sum {
  void add(const Segment& segment, const filters::Intervals& taken) {
    std::uint64_t events = 0;
    for (const Segment::Group& group : segment.groups) {
      if (group.weight.amount == 0 || (!taken.empty() && taken.contains(segment.time_of(group)))) continue;
      const auto [known, is_new] = places.try_emplace(group.place, profile.entries.size());
      if (is_new) profile.entries.push_back({group.place});
      profile.entries[known->second].weight += group.weight;
      events += group.weight.events;
    }
    if (events == 0) return;
    has_mixed_units |= !profile.counted.empty() && profile.unit != segment.unit;
    profile.unit = segment.unit;
    profile.counted[segment.description] += events;
    profile.has_stacks |= !segment.standing.lacks_stacks;
    if (segment.period > 0)
      profile.period = profile.period > 0 ? std::min(profile.period, segment.period) : segment.period;
    has_grown = true;
  }

  Profile finish() {
    // All that objects of unknown size have in common with others is their number.
    if (has_mixed_units && profile.request.kind == ProfileKind::live) {
      for (Profile::Entry& entry : profile.entries) {
        entry.weight = {entry.weight.events, entry.weight.events, static_cast<double>(entry.weight.events)};
      }
    }
    if (has_mixed_units) profile.unit = Unit::none;
    // What rounding takes from one entry goes to the next, so that the total is right.
    const std::uint64_t step = std::max<std::int64_t>(profile.period, 1);
    std::uint64_t carried = step / 2;
    for (Profile::Entry& entry : profile.entries) {
      entry.shown = (entry.weight.amount + carried) / step;
      carried = (entry.weight.amount + carried) % step;
    }
    places = {};
    return std::move(profile);
  }

  Profile profile;
  absl::flat_hash_map<Place, std::uint32_t> places;
  bool has_mixed_units = false;
  bool has_grown = false;  // By the recording that is being read.
};

// All but read() runs in file order.
class Profiler::Reading : public Recording {
 public:
  Reading(Profiler& profiler, std::string name, Treatment treatment)
      : profiler(profiler), name_(std::move(name)), treatment_(std::move(treatment)) {
    // The window is applied here, because samples outside it bear on those within.
    std::erase_if(treatment_.selections, [&](const std::shared_ptr<Selection>& selection) {
      auto found = std::dynamic_pointer_cast<filters::Window>(selection);
      return found != nullptr && window == nullptr && (window = std::move(found)) != nullptr;
    });
  }

  std::unique_ptr<ChunkTask> read(const Chunk& chunk) override {
    return read(chunk, treatment_.editor ? EventSelector(chunk) : treatment_.selector(chunk));
  }
  std::shared_ptr<Pass> pass(std::function<void()> at_end) override {
    return std::make_shared<OwnPass>(*this, std::move(at_end));
  }

  void add_chunk(const Chunk& chunk, const Interval& extent) {
    if (name_.empty()) name_ = chunk.location().file;
    chunks_.add(extent);
  }

  void add(Segment segment, const SourceSamples& samples) {
    profiler.first_present_ = std::min<std::size_t>(profiler.first_present_, segment.request);
    if (segment.period > 0) settle_period(segment, samples.period_is_guessed);
    if (!samples.accounted_threads.empty()) settle_openings(segment, samples);
    if (segment.is_final()) {
      profiler.sums_[segment.request].add(segment, {});
      grown_.insert(segment.request);
      segment.groups = {};
    }
    if (segment.kind != ProfileKind::events) segments_.push_back(std::move(segment));
  }

  // Only now is it known which source is the best at each time: a profiler's chunks can follow all of the JVM's.
  void conclude() override {
    if (std::exchange(concluded_, true)) return;
    std::ranges::stable_sort(segments_, {}, [](const Segment& one) { return std::pair(one.request, one.standing); });
    for (auto begin = segments_.begin(), end = begin; begin != segments_.end(); begin = end) {
      end = std::find_if(begin, segments_.end(), [&](const Segment& one) { return one.request != begin->request; });
      count_best({begin, end});
    }
    // A path can tell who and where as well as anything in the recording.
    if (treatment_.editor) name_ = std::filesystem::path(name_).filename();
    chunks_.sort();
    for (const Interval& stretch : chunks_.all()) {
      const auto share = window ? window->share_of(stretch) : filters::Share{stretch, stretch.nanos()};
      if (!share) continue;
      if (!coverage) coverage = {name_, share->hull.first};
      coverage->last = share->hull.last;
      coverage->nanos =
          static_cast<std::int64_t>(std::min<__int128_t>(__int128_t{coverage->nanos} + share->nanos, INT64_MAX));
    }
    for (const std::size_t request : grown_) {
      profiler.sums_[request].profile.recordings.push_back(coverage.value_or(Coverage{name_}));
    }
    segments_ = {};
    accounted_ = {};
    treatment_ = {};
    window = nullptr;
  }

  Profiler& profiler;
  std::shared_ptr<filters::Window> window;
  std::optional<Coverage> coverage;

 private:
  class OwnPass : public EventPass {
   public:
    OwnPass(Reading& reading, std::function<void()> at_end)
        : EventPass(reading.treatment_), reading_(reading), at_end_(std::move(at_end)) {}

   private:
    std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override {
      return reading_.read(chunk, std::move(selector));
    }
    void conclude() override {
      reading_.conclude();
      at_end_();
    }

    Reading& reading_;
    std::function<void()> at_end_;
  };

  // The threads whose allocation is accounted for, up to a time.
  struct Accounted {
    absl::flat_hash_set<std::int64_t> threads;
    std::int64_t until = 0;
  };

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector);

  // A chunk without settings goes by the one before it.
  void settle_period(Segment& segment, bool is_guessed) {
    std::int64_t& known = periods_.try_emplace({segment.request, segment.description}, segment.period).first->second;
    if (!is_guessed) known = segment.period;
    if (known == segment.period) return;
    const double factor = static_cast<double>(known) / static_cast<double>(segment.period);
    for (Segment::Group& group : segment.groups) {
      group.weight.amount = std::llround(std::min(static_cast<double>(group.weight.amount) * factor, 0x1p62));
      group.weight.squares *= factor * factor;
    }
    segment.period = known;
  }

  void settle_openings(Segment& segment, const SourceSamples& samples) {
    constexpr double longest_gap = 50e6;
    Accounted& accounted = accounted_[segment.request];
    const double gap = static_cast<double>(segment.extent.first) - static_cast<double>(accounted.until);
    if (std::abs(gap) > longest_gap) accounted.threads.clear();
    for (const SourceSamples::Opening& opening : samples.openings) {
      if (!accounted.threads.contains(opening.thread))
        segment.groups[opening.group].weight = Weight::of_one(opening.own_weight);
    }
    accounted.threads.insert(samples.accounted_threads.begin(), samples.accounted_threads.end());
    accounted.until = segment.extent.last;
  }

  // Of one profile, the best first.
  void count_best(std::span<const Segment> segments) {
    const Segment& best = segments.front();
    Sum& sum = profiler.sums_[best.request];
    sum.has_grown = false;
    if (best.kind == ProfileKind::live) {
      // Each chunk lists what was alive at its end, so only the last one counts.
      const auto lateness = [&](const Segment& one) {
        return std::pair(one.standing == best.standing, one.extent.last);
      };
      sum.add(*std::ranges::max_element(segments, {}, lateness), {});
      segments = {};
    }
    filters::Intervals taken;
    while (!segments.empty()) {
      const auto worse = std::ranges::upper_bound(segments, segments.front().standing, {}, &Segment::standing);
      const std::span equals(segments.begin(), worse);
      for (const Segment& segment : equals) sum.add(segment, taken);
      for (const Segment& segment : equals) taken.add(segment.extent);
      taken.sort();
      segments = segments.subspan(equals.size());
    }
    if (sum.has_grown) grown_.insert(best.request);
  }

  std::string name_;
  Treatment treatment_;
  bool concluded_ = false;
  filters::Intervals chunks_;
  std::vector<Segment> segments_;
  absl::flat_hash_set<std::size_t> grown_;
  std::map<std::pair<std::size_t, std::string>, std::int64_t> periods_;
  std::map<std::size_t, Accounted> accounted_;
};

class Profiler::Task : public ChunkTask {
 public:
  Task(Reading& reading, const Chunk& chunk, EventSelector selector, std::span<const ProfileRequest* const> requests)
      : reading_(reading),
        profiler_(reading.profiler),
        chunk_(chunk),
        samples_(chunk, std::move(selector), reading.window.get(), requests, profiler_.detail_) {}

  SliceSize slice_size() const override { return SliceSize::never_walked(); }

  Delivery process(Bytes records) override {
    samples_.add(records);
    return {};
  }

  Delivery finish() override {
    for (std::size_t request = 0; request < profiler_.requests_.size(); ++request) {
      std::vector<SourceSamples> found = samples_.samples_for(request);
      if (found.empty() || !profiler_.needs(request)) continue;
      const Standing standing = keep_best(found);
      for (SourceSamples& samples : found) add_segment(request, standing, std::move(samples));
      if (profiler_.wants_ == Wants::first_present || (profiler_.wants_ == Wants::first_or_else_all && request == 0))
        break;
    }
    read_stacks();
    std::size_t bytes = 0;
    for (const ReadStacks& part : parts_) bytes += part.frames.size() * sizeof(std::uint32_t);
    return {[this] { deliver(); }, bytes};
  }

 private:
  // Until delivery, a place's stack is an index into `stacks_`.
  void add_segment(std::size_t request, const Standing& standing, SourceSamples samples) {
    Segment segment{request,      samples.source.kind, samples.description, standing,
                    samples.unit, samples.period,      samples_.extent()};
    segment.groups.reserve(samples.groups.size());
    stack_indices_.reserve(stack_indices_.size() + samples.groups.size());
    const bool with_threads = profiler_.detail_.threads != StackDetail::Threads::none;
    for (const auto& [keys, weight] : samples.groups) {
      const Constant* stack =
          samples.stack == nullptr ? nullptr : chunk_.find_constant(*samples.stack->type, keys.stack);
      const auto [known, is_new] = stack_indices_.try_emplace(stack, stacks_.size());
      if (is_new) stacks_.push_back({samples.stack, stack});
      ++stacks_[known->second].uses;
      const Place place{known->second, with_threads ? frame_of(samples.thread, keys.thread, true) : no_frame,
                        frame_of(samples.object_class, keys.object_class, false)};
      segment.groups.push_back({place, keys.slot, weight});
    }
    samples.groups = {};
    segments_.emplace_back(std::move(segment), std::move(samples));
  }

  std::uint32_t frame_of(const Field* field, std::uint64_t key, bool is_thread) {
    if (field == nullptr) return no_frame;
    const auto [known, is_new] = frames_.try_emplace({field, key});
    if (!is_new) return known->second;
    const Value value = constant_at(chunk_, field, key);
    if (is_thread) return known->second = reader_.read_thread(value);
    return known->second = reader_.read_class(role_of(*field->type) == Role::old_object ? value.get("type") : value);
  }

  void read_stacks() {
    constexpr std::size_t stacks_per_thread = 4096;
    // A stack is written again for each thread and class that it occurs with.
    const std::size_t most_frames = (64 << 20) + 4 * chunk_.bytes().size();
    std::atomic<std::size_t> frames_written = 0;
    parts_.resize(std::min(thread_count(), stacks_.size() / stacks_per_thread + 1));
    parallel_for(parts_.size(), [&](std::size_t index) {
      StackReader reader(*profiler_.table_, profiler_.detail_);
      ReadStacks part;
      std::size_t uncounted = 0;
      const std::size_t end = stacks_.size() * (index + 1) / parts_.size();
      for (std::size_t at = stacks_.size() * index / parts_.size(); at < end; ++at) {
        // First a later stack's entry, and then its bytes.
        if (at + 16 < stacks_.size()) __builtin_prefetch(stacks_[at + 16].constant);
        if (at + 8 < stacks_.size() && stacks_[at + 8].constant != nullptr)
          __builtin_prefetch(stacks_[at + 8].constant->data);
        const auto& [field, constant, uses] = stacks_[at];
        const std::size_t begin = part.frames.size();
        reader.read_stack(constant == nullptr ? Value() : Value(chunk_, *field->type, *constant), part.frames);
        part.ends_and_hashes.emplace_back(part.frames.size(), StackTable::hash(std::span(part.frames).subspan(begin)));
        uncounted += (part.frames.size() - begin) * uses;
        if (uncounted < 1 << 16 && at + 1 < end) continue;
        frames_written += std::exchange(uncounted, 0);
        if (frames_written > most_frames) {
          throw ExpansionLimit(chunk_.bytes().data(),
                               "stacks expand beyond the limit of 4 frames a byte, plus 64 million");
        }
      }
      parts_[index] = std::move(part);
    });
  }

  void deliver() {
    std::vector<std::uint32_t> numbers;
    numbers.reserve(stacks_.size());
    for (const ReadStacks& part : parts_) {
      std::size_t begin = 0;
      for (const auto& [end, hash] : part.ends_and_hashes) {
        numbers.push_back(profiler_.table_->add_stack(std::span(part.frames).subspan(begin, end - begin), hash));
        begin = end;
      }
    }
    reading_.add_chunk(chunk_, samples_.extent());
    for (auto& [segment, samples] : segments_) {
      for (Segment::Group& group : segment.groups) group.place.stack = numbers[group.place.stack];
      reading_.add(std::move(segment), samples);
    }
  }

  struct UsedStack {
    const Field* field;
    const Constant* constant;
    std::size_t uses = 0;
  };

  Reading& reading_;
  Profiler& profiler_;
  const Chunk& chunk_;
  ChunkSamples samples_;
  StackReader reader_{*profiler_.table_, profiler_.detail_};
  absl::flat_hash_map<std::pair<const Field*, std::uint64_t>, std::uint32_t> frames_;
  absl::flat_hash_map<const Constant*, std::uint32_t> stack_indices_;
  std::vector<UsedStack> stacks_;
  std::vector<ReadStacks> parts_;
  std::vector<std::pair<Segment, SourceSamples>> segments_;
};

std::unique_ptr<ChunkTask> Profiler::Reading::read(const Chunk& chunk, EventSelector selector) {
  if (window) window->notice(chunk.header());
  std::vector<const ProfileRequest*> requests;
  requests.reserve(profiler.requests_.size());
  for (const ProfileRequest& request : profiler.requests_) {
    requests.push_back(profiler.needs(requests.size()) ? &request : nullptr);
  }
  return std::make_unique<Task>(*this, chunk, std::move(selector), requests);
}

Profiler::Profiler(std::vector<ProfileRequest> requests, Wants wants, const StackDetail& detail,
                   std::shared_ptr<StackTable> table)
    : requests_(std::move(requests)),
      wants_(wants),
      detail_(detail),
      table_(std::move(table)),
      sums_(requests_.size()) {
  for (std::size_t index = 0; index < sums_.size(); ++index)
    sums_[index].profile = {.request = requests_[index], .table = table_};
}

Profiler::~Profiler() = default;

bool Profiler::needs(std::size_t request) const {
  const std::size_t present = first_present_;
  return wants_ == Wants::all || request <= present || (wants_ == Wants::first_or_else_all && present > 0);
}

Profiler::Recording& Profiler::add_recording(std::string name, const Treatment& treatment) {
  const std::lock_guard lock(mutex_);
  return *readings_.emplace_back(std::make_unique<Reading>(*this, std::move(name), treatment));
}

std::vector<Profile> Profiler::finish() {
  for (const auto& reading : readings_) {
    reading->conclude();
    if (reading->coverage) coverage_.push_back(*reading->coverage);
  }
  std::vector<Profile> profiles;
  profiles.reserve(sums_.size());
  for (Sum& sum : sums_) profiles.push_back(sum.finish());
  return profiles;
}

}  // namespace jfr::profiles
