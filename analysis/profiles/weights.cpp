#include "analysis/profiles/weights.hpp"

namespace jfr {
namespace {

struct Source {
  ProfileKind kind;
  int rank;
  std::string_view type;
  std::string_view amount;  // Without one, each event counts 1.
  std::string_view java_class;
  std::string_view fallback;  // Where the amount is 0.
  bool is_partial = false;
};

using enum ProfileKind;

constexpr Source sources[] = {
    {cpu, 0, "jdk.ExecutionSample"},
    {cpu, 1, "jdk.CPUTimeSample"},

    // async-profiler writes one event for a run of equal samples.
    {wall, 0, "profiler.WallClockSample", "samples"},
    {wall, 1, "jdk.ExecutionSample"},
    {wall, 1, "jdk.NativeMethodSample"},

    // The object that takes a new buffer stands for all that will fill it.
    {alloc, 0, "jdk.ObjectAllocationInNewTLAB", "tlabSize", "objectClass", "allocationSize"},
    {alloc, 0, "jdk.ObjectAllocationOutsideTLAB", "allocationSize", "objectClass", {}, true},
    {alloc, 1, "jdk.ObjectAllocationSample", "weight", "objectClass"},

    {lock, 0, "jdk.JavaMonitorEnter", "duration", "monitorClass"},
    {lock, 0, "jdk.ThreadPark", "duration", "parkedClass"},
};

const Field* key_field(const Type& type, std::string_view name) {
  const Field* field = name.empty() ? nullptr : type.field(name);
  return field != nullptr && field->pooled && !field->array ? field : nullptr;
}

std::uint64_t positive(const Value& value) {
  if (value.kind() != Value::Kind::integer) return 0;
  return std::max<std::int64_t>(0, value.time_kind() == TimeKind::none ? value.integer() : value.nanos().value_or(0));
}

bool has_state(const Value& event, const Field* state, std::string_view name) {
  std::string scratch;
  return state != nullptr && event.get(*state).text(scratch) == name;
}

}  // namespace

std::optional<Weigher> Weigher::of(const Type& type, ProfileKind kind) {
  for (const Source& source : sources) {
    if (source.kind != kind || source.type != type.modern_name || !type.is_event) continue;
    Weigher weigher;
    weigher.rank_ = source.rank;
    weigher.is_partial_ = source.is_partial;
    weigher.kind_ = kind;
    weigher.stack_ = key_field(type, "stackTrace");
    weigher.class_ = key_field(type, source.java_class);
    weigher.amount_ = source.amount.empty() ? nullptr : type.field(source.amount);
    weigher.fallback_ = source.fallback.empty() ? nullptr : type.field(source.fallback);
    weigher.state_ = type.field("state");
    if (source.amount.empty() || weigher.amount_ != nullptr) return weigher;
  }
  return std::nullopt;
}

std::uint64_t Weigher::amount(const Value& event) const {
  // async-profiler gives this state to the samples that its CPU clock takes.
  if (kind_ == wall && has_state(event, state_, "STATE_DEFAULT")) return 0;
  if (amount_ == nullptr) return 1;
  const std::uint64_t amount = positive(event.get(*amount_));
  return amount == 0 && fallback_ != nullptr ? positive(event.get(*fallback_)) : amount;
}

bool Weigher::is_idle(const Value& event) const { return kind_ == cpu && has_state(event, state_, "STATE_SLEEPING"); }

}  // namespace jfr
