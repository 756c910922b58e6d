#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jfr/type.hpp"

// Which events of which writers are samples of what, and what each weighs. docs/profiles.md has the table for users.
namespace jfr::profiles {

// In the order in which a profile is chosen when none is asked for.
enum class ProfileKind : std::uint8_t { cpu, wall, alloc, lock, live, nativemem, events };

struct ProfileRequest {
  // Any name but a kind's is that of an event type.
  static ProfileRequest named(std::string_view name, std::string_view weight_field = {});
  static std::vector<ProfileRequest> every_kind();

  bool samples_time() const { return kind == ProfileKind::cpu || kind == ProfileKind::wall; }
  bool operator==(const ProfileRequest&) const = default;

  ProfileKind kind = ProfileKind::cpu;
  std::string name;
  std::string weight_field;  // For an event type. Without one, each event counts 1.
};

// What must be done to a source's events before they tell the truth.
enum class Rule : std::uint8_t {
  none,
  // Each stands for a period of the sampler, times its amount if it has one.
  periodic,
  // async-profiler writes jdk.ExecutionSample from either of its clocks. HotSpot's are both, but it takes turns.
  cpu_clock,
  wall_clock,
  // The amount is a run of periods that begins at the event's time.
  batched,
  // The amount is itself a period.
  own_period,
  // A thread's first sample carries all that it ever allocated.
  since_last_sample,
  // A thread parks for work too.
  parked_on_lock,
};

struct Source {
  ProfileKind kind;
  // Sources of one rank describe different work and add up. Ranks describe the same work, and the lowest is the best.
  int rank;
  std::string_view type;
  Rule rule = Rule::none;
  std::string_view amount;  // A field. Without one, each event counts 1.
  std::string_view object_class;
  std::string_view factor;    // A field that the amount is multiplied by.
  std::string_view fallback;  // The amount, where that is 0.
  bool is_partial = false;    // Alone, it misses most of the work.
};

// The rows that apply to events of this type. Their texts last as long as `request` and `type`.
std::vector<Source> sources_of(const Type& type, const ProfileRequest& request);

// By the Java name of the class that a thread parked on.
bool is_lock(std::string_view class_name);

}  // namespace jfr::profiles
