#include "analysis/profiles/sources.hpp"

#include <algorithm>
#include <array>

#include "filters/selection/names.hpp"

namespace jfr::profiles {
namespace {

using enum ProfileKind;

constexpr std::array<std::string_view, 6> kind_names{"cpu", "wall", "alloc", "lock", "live", "nativemem"};

constexpr auto sources = std::to_array<Source>({
    // The first two follow a thread's CPU clock, into native code as well.
    {cpu, 0, "jdk.CPUTimeSample", Rule::own_period, "samplingPeriod"},
    {cpu, 1, "datadog.ExecutionSample", Rule::periodic, "weight"},
    {cpu, 2, "jdk.ExecutionSample", Rule::cpu_clock},

    {wall, 0, "profiler.WallClockSample", Rule::batched, "samples"},
    {wall, 1, "datadog.MethodSample", Rule::periodic, "weight"},
    {wall, 2, "jdk.ExecutionSample", Rule::wall_clock},
    {wall, 2, "jdk.NativeMethodSample", Rule::wall_clock},

    // The object that takes a new buffer stands for all that will fill it.
    {alloc, 0, "jdk.ObjectAllocationInNewTLAB", Rule::none, "tlabSize", "objectClass", {}, "allocationSize"},
    {alloc, 0, "jdk.ObjectAllocationOutsideTLAB", Rule::none, "allocationSize", "objectClass", {}, {}, true},
    {alloc, 1, "datadog.ObjectSample", Rule::none, "size", "objectClass", "weight"},
    {alloc, 2, "jdk.ObjectAllocationSample", Rule::since_last_sample, "weight", "objectClass"},

    {lock, 0, "jdk.JavaMonitorEnter", Rule::none, "duration", "monitorClass"},
    {lock, 0, "jdk.ThreadPark", Rule::parked_on_lock, "duration", "parkedClass"},

    {live, 0, "datadog.HeapLiveObject", Rule::none, "size", "objectClass", "weight"},
    {live, 1, "profiler.LiveObject", Rule::none, "allocationSize", "objectClass"},
    // The class is the `type` of this field. Older JDKs give no size, so their objects are counted.
    {live, 2, "jdk.OldObjectSample", Rule::none, "objectSize", "object"},

    {nativemem, 0, "profiler.Malloc", Rule::none, "size"},
});

Source source_of_events(const Type& type, const ProfileRequest& request) {
  const bool carries_the_past = type.modern_name == "jdk.ObjectAllocationSample" && request.weight_field == "weight";
  return {events, 0, type.modern_name, carries_the_past ? Rule::since_last_sample : Rule::none, request.weight_field};
}

}  // namespace

ProfileRequest ProfileRequest::named(std::string_view name, std::string_view weight_field) {
  const auto index = std::ranges::find(kind_names, name) - kind_names.begin();
  return {static_cast<ProfileKind>(index), std::string(name), std::string(weight_field)};
}

std::vector<ProfileRequest> ProfileRequest::every_kind() {
  std::vector<ProfileRequest> all;
  all.reserve(kind_names.size());
  for (const std::string_view name : kind_names) all.push_back(named(name));
  return all;
}

std::vector<Source> sources_of(const Type& type, const ProfileRequest& request) {
  std::vector<Source> found;
  if (!type.is_event) return found;
  if (request.kind == events) {
    const bool weighs = request.weight_field.empty() || type.field(request.weight_field) != nullptr;
    if (weighs && type.field("stackTrace") != nullptr && filters::type_name_matches(request.name, type.name)) {
      found.push_back(source_of_events(type, request));
    }
    return found;
  }
  for (const Source& source : sources) {
    if (source.kind == request.kind && source.type == type.modern_name) found.push_back(source);
  }
  return found;
}

// Idle threads park on conditions, queues, pools, latches and futures. A lock is its own blocker, or has an inner class
// for one, as ReentrantLock$NonfairSync is.
bool is_lock(std::string_view class_name) {
  const std::string_view simple = class_name.substr(class_name.rfind('.') + 1);
  const auto has = [&](std::string_view word) { return simple.find(word) != std::string_view::npos; };
  if (has("Condition") || has("LockFree")) return false;
  return has("Lock") || has("Mutex") || simple.starts_with("Semaphore");
}

}  // namespace jfr::profiles
