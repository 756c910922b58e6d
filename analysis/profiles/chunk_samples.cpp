#include "analysis/profiles/chunk_samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libjfr/model/java_names.hpp"

namespace jfr::profiles {
namespace {

// What a field of an event is to a sample.
enum class Part : std::uint8_t { other, time, stack, thread, object_class, amount, factor, fallback, state, span };

// async-profiler gives the default state to the samples of its CPU clock, and only its wall clock finds sleepers.
enum class State : std::uint8_t { running, sleeping, by_default };

constexpr std::size_t bytes_per_group = 96;
constexpr std::int64_t default_period = 20'000'000;

const Field* key_field(const Field* field) {
  return field != nullptr && field->pooled && !field->array ? field : nullptr;
}

std::uint64_t rounded(double number) {
  return number >= 0x1p63 ? INT64_MAX : number > 0 ? static_cast<std::uint64_t>(std::llround(number)) : 0;
}

std::uint64_t product(std::uint64_t amount, double factor) {
  return factor == 1 ? amount : rounded(static_cast<double>(amount) * factor);
}

std::uint64_t positive(const Value& value) {
  if (value.kind() == Value::Kind::real) return rounded(value.real());
  if (value.kind() != Value::Kind::integer) return 0;
  return std::max<std::int64_t>(0, value.time_kind() == TimeKind::none ? value.integer() : value.nanos().value_or(0));
}

std::int64_t time_in(const Value& value) { return value.time_kind() == TimeKind::none ? 0 : value.nanos().value_or(0); }

std::int64_t later_by(std::int64_t time, double nanos) {
  return static_cast<std::int64_t>(std::min<__int128_t>(__int128_t{time} + rounded(nanos), INT64_MAX));
}

State state_in(const Value& value) {
  std::string scratch;
  const std::string_view name = value.text(scratch);
  return name == "STATE_SLEEPING" ? State::sleeping : name == "STATE_DEFAULT" ? State::by_default : State::running;
}

bool is_periodic(Rule rule) {
  return rule == Rule::periodic || rule == Rule::cpu_clock || rule == Rule::wall_clock || rule == Rule::batched ||
         rule == Rule::own_period;
}

// Such samples are weighed together once the chunk has been read. Others are added up as they come.
bool is_listed(Rule rule) { return is_periodic(rule) || rule == Rule::since_last_sample; }

// This is asked for each event, and Abseil's own hash is not inlined.
struct KeysHash {
  std::size_t operator()(const Keys& keys) const {
    const __uint128_t mixed =
        __uint128_t{keys.stack + (keys.object_class << 28) + (keys.thread << 44) + (std::uint64_t{keys.slot} << 56)} *
        0x9e3779b97f4a7c15;
    return static_cast<std::size_t>(mixed ^ (mixed >> 64));
  }
};

using Tally = absl::flat_hash_map<Keys, Weight, KeysHash>;

std::uint64_t read_amount(const Chunk& chunk, const Field& field, Cursor& cursor) {
  const bool is_plain =
      field.is_varint && !field.pooled && field.time_kind == TimeKind::none && field.type->kind == TypeKind::int64;
  return is_plain ? std::max<std::int64_t>(0, static_cast<std::int64_t>(cursor.varint()))
                  : positive(Value::read(chunk, field, cursor));
}

Unit unit_of(const Source& source, const Field* amount) {
  if (source.kind == ProfileKind::lock || is_periodic(source.rule)) return Unit::timespan;
  if (amount == nullptr) return Unit::none;
  // Datadog does not say that its sizes are bytes.
  return source.kind == ProfileKind::events ? jfr::unit_of(*amount) : Unit::bytes;
}

}  // namespace

struct ChunkSamples::Sample {
  std::int64_t time = 0;
  std::uint64_t thread = 0;
  std::uint64_t stack = 0;
  std::uint64_t object_class = 0;
  std::uint64_t amount = 1;
  std::uint64_t span = 0;
  State state = State::running;
  bool selected = false;

  auto operator<=>(const Sample&) const = default;
};

struct ChunkSamples::Reader {
  std::size_t request = 0;
  const Type* type = nullptr;
  SourceSamples result;
  std::vector<Part> parts;  // By field, as far as the last that matters.
  bool has_slots = true;
  Tally tally;
  std::vector<Sample> listed;

  void use(const Field* field, Part part) {
    if (field == nullptr) return;
    parts.resize(std::max(parts.size(), field->index + 1));
    parts[field->index] = part;
  }
};

struct ChunkSamples::Slice {
  std::vector<Tally> tallies;
  std::vector<std::vector<Sample>> listed;
  std::size_t bytes = 0;
  std::int64_t latest = INT64_MIN;
};

ChunkSamples::ChunkSamples(const Chunk& chunk, EventSelector selector, const filters::Window* window,
                           std::span<const ProfileRequest* const> requests, const StackDetail& detail)
    : chunk_(chunk),
      selector_(std::move(selector)),
      window_(window),
      with_threads_(detail.threads != StackDetail::Threads::none),
      with_stacks_(detail.depth > 0),
      uses_(chunk.metadata().types().size()) {
  const auto types = chunk.metadata().types();
  declares_profiler_types_ = std::ranges::any_of(
      types, [](const Type& type) { return type.name == "profiler.Log" || type.name == "profiler.WallClockSample"; });
  for (const Type& type : types) add_readers(type, requests);
  const bool needs_settings =
      std::ranges::any_of(readers_, [](const Reader& reader) { return is_periodic(reader.result.source.rule); });
  for (const Type& type : types) {
    if (needs_settings && type.modern_name == "jdk.ActiveSetting") uses_[type.index].other = Use::setting;
    if (needs_counters_ &&
        (type.modern_name == "jdk.ThreadStart" || type.modern_name == "jdk.ThreadAllocationStatistics")) {
      uses_[type.index].other = Use::counter;
    }
  }
}

ChunkSamples::~ChunkSamples() = default;

void ChunkSamples::add_readers(const Type& type, std::span<const ProfileRequest* const> requests) {
  if (!type.is_event || !selector_.may_keep(type)) return;
  for (std::size_t request = 0; request < requests.size(); ++request) {
    if (requests[request] == nullptr) continue;
    for (const Source& source : sources_of(type, *requests[request])) add_reader(type, request, source);
  }
}

void ChunkSamples::add_reader(const Type& type, std::size_t request, const Source& source) {
  const auto named = [&](std::string_view name) { return name.empty() ? nullptr : type.field(name); };
  const Field* amount = named(source.amount);
  const bool needs_amount = !source.amount.empty() && source.rule != Rule::periodic && source.kind != ProfileKind::live;
  if (amount == nullptr && needs_amount) return;

  uses_[type.index].readers.push_back(readers_.size());
  Reader& reader = readers_.emplace_back(Reader{request, &type, {.source = source, .description = type.modern_name}});
  SourceSamples& result = reader.result;
  result.stack = key_field(type.field("stackTrace"));
  result.thread = key_field(type.thread_field());
  result.object_class = key_field(named(source.object_class));
  result.unit = unit_of(source, amount);
  // Nothing outranks HotSpot's first source, so it need not say when it was.
  reader.has_slots = source.kind != ProfileKind::events && (source.rank > 0 || declares_profiler_types_);
  needs_counters_ |= source.rule == Rule::since_last_sample;

  const bool needs_time =
      reader.has_slots || window_ != nullptr || is_listed(source.rule) || chunk_.header().duration_nanos <= 0;
  if (needs_time) reader.use(type.field("startTime"), Part::time);
  reader.use(result.stack, Part::stack);
  reader.use(result.thread, Part::thread);
  reader.use(result.object_class, Part::object_class);
  if (is_periodic(source.rule)) reader.use(type.field("state"), Part::state);
  if (source.rule == Rule::batched) reader.use(type.field("timeSpan"), Part::span);
  reader.use(amount, Part::amount);
  reader.use(named(source.factor), Part::factor);
  reader.use(named(source.fallback), Part::fallback);
}

void ChunkSamples::add(Bytes records) {
  if (readers_.empty()) return;
  Slice slice{std::vector<Tally>(readers_.size()), std::vector<std::vector<Sample>>(readers_.size()),
              std::min<std::size_t>(records.size(), 2 << 20)};
  for (const Record& record : Records(records)) {
    const Type* type = chunk_.metadata().event_type(record.type_id);
    if (type == nullptr) continue;
    const Uses& uses = uses_[type->index];
    for (const std::uint32_t reader : uses.readers) read(reader, record, slice);
    if (uses.other == Use::none) continue;
    const std::lock_guard lock(mutex_);
    uses.other == Use::setting ? settings_.add(Value(chunk_, *type, record.payload())) : read_counters(*type, record);
  }
  const std::lock_guard lock(mutex_);
  latest_ = std::max(latest_, slice.latest);
  for (std::size_t index = 0; index < readers_.size(); ++index) {
    Reader& reader = readers_[index];
    if (reader.tally.size() < slice.tallies[index].size()) reader.tally.swap(slice.tallies[index]);
    for (const auto& [keys, weight] : slice.tallies[index]) reader.tally[keys] += weight;
    reader.listed.insert(reader.listed.end(), slice.listed[index].begin(), slice.listed[index].end());
  }
}

void ChunkSamples::read(std::size_t index, const Record& record, Slice& slice) const {
  const Reader& reader = readers_[index];
  const Rule rule = reader.result.source.rule;
  Sample sample{.time = chunk_.header().start_nanos, .selected = selector_.keeps(*reader.type, record)};
  if (!sample.selected && !is_listed(rule)) return;

  double factor = 1;
  std::uint64_t fallback = 0;
  Cursor cursor(record.payload());
  const Field* field = reader.type->fields.data();
  for (const Part part : reader.parts) {
    const auto value = [&] { return Value::read(chunk_, *field, cursor); };
    switch (part) {
      case Part::other: field->is_varint ? cursor.skip_varint() : Value::skip(*field, cursor); break;
      case Part::time: sample.time = time_in(value()); break;
      case Part::stack: sample.stack = cursor.varint(); break;
      case Part::thread: sample.thread = cursor.varint(); break;
      case Part::object_class: sample.object_class = cursor.varint(); break;
      case Part::amount: sample.amount = read_amount(chunk_, *field, cursor); break;
      case Part::fallback: fallback = read_amount(chunk_, *field, cursor); break;
      case Part::state: sample.state = state_in(value()); break;
      case Part::span: sample.span = positive(value()); break;
      case Part::factor: {
        const Value stored = value();
        factor = stored.kind() == Value::Kind::real ? stored.real() : static_cast<double>(positive(stored));
      }
    }
    ++field;
  }
  sample.amount = sample.amount == 0 ? fallback : product(sample.amount, factor);
  if (!with_stacks_) sample.stack = std::min<std::uint64_t>(sample.stack, 1);
  slice.latest = std::max(slice.latest, sample.time);
  if (is_listed(rule)) {
    slice.listed[index].push_back(sample);
  } else if (sample.amount > 0 && in_window(sample.time)) {
    const Keys keys{sample.stack, with_threads_ ? sample.thread : 0, sample.object_class};
    // Growing step by step costs as much as all the counting.
    constexpr std::size_t many = 200;
    if (slice.tallies[index].size() == many) slice.tallies[index].reserve(slice.bytes / bytes_per_group);
    slice.tallies[index][reader.has_slots ? keys_of(sample) : keys] += Weight::of_one(sample.amount);
  }
}

void ChunkSamples::read_counters(const Type& type, const Record& record) {
  const Value event(chunk_, type, record.payload());
  const Value thread = event.get(type.field("thread") != nullptr ? "thread" : "eventThread");
  if (thread.constant() == nullptr) return;
  if (type.modern_name == "jdk.ThreadStart") {
    if (!thread.get("virtual").boolean()) counters_.started(thread.constant()->key);
    return;
  }
  std::string scratch;
  const bool is_carrier = thread.get("group").get("name").text(scratch) == "CarrierThreads";
  counters_.observed(thread.constant()->key, time_in(event.get("startTime")), positive(event.get("allocated")),
                     is_carrier);
}

bool ChunkSamples::in_window(std::int64_t time) const { return window_ == nullptr || window_->holds(time); }

// Some writers leave a chunk's duration at 0.
filters::Interval ChunkSamples::extent() const {
  const ChunkHeader& header = chunk_.header();
  const std::int64_t end = later_by(header.start_nanos, static_cast<double>(header.duration_nanos));
  return {header.start_nanos, header.duration_nanos > 0 ? end : std::max(end, latest_)};
}

std::uint8_t ChunkSamples::slot_of(std::int64_t time) const {
  const ChunkHeader& header = chunk_.header();
  if (header.duration_nanos <= 0) return slot_count / 2;
  const double part = (static_cast<double>(time) - static_cast<double>(header.start_nanos)) /
                      static_cast<double>(header.duration_nanos);
  return static_cast<std::uint8_t>(std::clamp(part * slot_count, 0.0, slot_count - 1.0));
}

Keys ChunkSamples::keys_of(const Sample& sample) const {
  return {sample.stack, with_threads_ ? sample.thread : 0, sample.object_class, slot_of(sample.time)};
}

ThreadIds ChunkSamples::ids_of(const Field* field, std::uint64_t key) const {
  const Value thread = constant_at(chunk_, field, key);
  return {thread.get("javaThreadId").integer(), thread.get("osThreadId").integer()};
}

bool ChunkSamples::is_async_profilers(const Reader& reader) const {
  const auto is_foreign = [](const Sample& sample) { return sample.state != State::running; };
  return !reader.type->name.starts_with("datadog.") &&
         (declares_profiler_types_ || settings_.event() || std::ranges::any_of(reader.listed, is_foreign));
}

std::vector<SourceSamples> ChunkSamples::samples_for(std::size_t request) {
  std::vector<SourceSamples> found;
  for (Reader& reader : readers_) {
    if (reader.request != request) continue;
    SourceSamples result = std::move(reader.result);
    const Rule rule = result.source.rule;
    // Its samplers see more than HotSpot's, but it only samples what HotSpot records in full.
    const bool from_async_profiler = is_async_profilers(reader);
    result.rank = 2 * result.source.rank + (from_async_profiler == is_periodic(rule) ? 0 : 1);
    if (from_async_profiler && result.description.starts_with("jdk.")) result.description += " of async-profiler";

    std::ranges::sort(reader.listed);
    if (is_periodic(rule)) weigh_periods(reader, result);
    if (rule == Rule::since_last_sample) weigh_allocations(reader, result);
    const std::size_t openings = result.groups.size();
    result.groups.reserve(openings + reader.tally.size());
    for (const auto& group : reader.tally) {
      const bool waits_for_work =
          rule == Rule::parked_on_lock &&
          !is_lock(class_name(constant_at(chunk_, result.object_class, group.first.object_class)));
      if (!waits_for_work) result.groups.emplace_back(group);
    }
    std::sort(result.groups.begin() + static_cast<std::ptrdiff_t>(openings), result.groups.end(),
              [](const auto& left, const auto& right) {
                return left.first.stack != right.first.stack ? left.first.stack < right.first.stack
                                                             : left.first < right.first;
              });
    reader.tally = {};
    reader.listed = {};
    if (!result.groups.empty()) found.push_back(std::move(result));
  }
  return found;
}

// Before version 3 of async-profiler, the samples of its CPU clock were `running` too.
void ChunkSamples::keep_samples_of_clock(Reader& reader, Rule rule) const {
  const auto is_running = [](const Sample& sample) { return sample.state == State::running; };
  const bool runners_are_wall = settings_.has_wall_clock() || !std::ranges::all_of(reader.listed, is_running);
  std::erase_if(reader.listed, [&](const Sample& sample) {
    return (sample.state != State::by_default && runners_are_wall) != (rule == Rule::wall_clock);
  });
}

// Gives each its period.
std::vector<TimedSample> ChunkSamples::time_samples(const Reader& reader, SourceSamples& result, bool with_ids) const {
  const std::vector<Sample>& samples = reader.listed;
  const auto of_async_profiler = reader.type->name.starts_with("datadog.")
                                     ? std::nullopt
                                     : settings_.async_profiler_period(result.source.kind == ProfileKind::wall);
  const auto stated = [&](const Sample& sample) -> std::optional<std::int64_t> {
    if (result.source.rule != Rule::own_period)
      return of_async_profiler ? of_async_profiler : settings_.period_of(*reader.type, sample.time);
    return sample.amount > 0 ? std::optional<std::int64_t>(sample.amount) : std::nullopt;
  };
  std::optional<std::int64_t> known;
  for (auto sample = samples.begin(); sample != samples.end() && !known; ++sample) known = stated(*sample);
  result.period_is_guessed = !known;
  if (!known) {
    std::vector<std::int64_t> times(samples.size());
    std::ranges::transform(samples, times.begin(), &Sample::time);
    known = guess_period(times);
  }

  std::vector<TimedSample> timed;
  timed.reserve(samples.size());
  absl::flat_hash_map<std::uint64_t, ThreadIds> ids;
  for (const Sample& sample : samples) {
    timed.push_back({sample.time, {}, stated(sample).value_or(known.value_or(default_period))});
    if (!with_ids) continue;
    const auto [found, is_new] = ids.try_emplace(sample.thread);
    if (is_new) found->second = ids_of(result.thread, sample.thread);
    timed.back().thread = found->second;
  }
  return timed;
}

void ChunkSamples::weigh_periods(Reader& reader, SourceSamples& result) const {
  const Rule rule = result.source.rule;
  std::vector<Sample>& samples = reader.listed;
  const bool from_async_profiler = is_async_profilers(reader);
  if (from_async_profiler && (rule == Rule::cpu_clock || rule == Rule::wall_clock)) keep_samples_of_clock(reader, rule);
  if (samples.empty()) return;

  const bool takes_turns = rule == Rule::wall_clock && !from_async_profiler;
  const std::vector<TimedSample> timed = time_samples(reader, result, takes_turns);
  const int per_tick = reader.type->modern_name == "jdk.NativeMethodSample" ? 1 : 5;
  const std::vector<double> turns = takes_turns ? periods_per_sample(timed, per_tick) : std::vector<double>();

  result.period = INT64_MAX;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    Sample& sample = samples[index];
    const std::int64_t period = timed[index].period;
    if (rule == Rule::own_period) sample.amount = 1;
    if (rule == Rule::batched) take_share_of_batch(sample, period);
    if (!sample.selected || sample.amount == 0 || (rule != Rule::batched && !in_window(sample.time))) continue;
    result.period = std::min(result.period, period);
    reader.tally[keys_of(sample)] +=
        Weight::of_one(product(period, takes_turns ? turns[index] : static_cast<double>(sample.amount)));
  }
}

// The samples of a batch are evenly spaced, from its time to the end of its span if it has one.
void ChunkSamples::take_share_of_batch(Sample& sample, std::int64_t period) const {
  if (window_ == nullptr || sample.amount == 0) return;
  constexpr std::uint64_t most_probes = 4096;
  const auto count = static_cast<double>(sample.amount);
  const double step =
      sample.span > 0 && count > 1 ? static_cast<double>(sample.span) / (count - 1) : static_cast<double>(period);
  const filters::Interval whole{sample.time, later_by(sample.time, step * (count - 1))};
  const std::optional<filters::Share> share = window_->share_of(whole);
  if (!share) sample.amount = 0;
  if (!share || share->nanos == whole.nanos()) return;

  const std::uint64_t probes = std::min(sample.amount, most_probes);
  const double each = count / static_cast<double>(probes);
  double kept = 0;
  for (std::uint64_t probe = 0; probe < probes; ++probe) {
    kept += window_->holds(later_by(sample.time, step * each * static_cast<double>(probe))) ? each : 0;
  }
  sample.amount = rounded(kept);
}

void ChunkSamples::weigh_allocations(Reader& reader, SourceSamples& result) const {
  std::vector<AllocationCounters::Sample> samples;
  samples.reserve(reader.listed.size());
  for (const Sample& sample : reader.listed) {
    samples.push_back(
        {sample.thread, sample.amount, constant_at(chunk_, result.thread, sample.thread).get("virtual").boolean()});
  }
  const auto counts = [&](const Sample& sample) {
    return sample.selected && sample.amount > 0 && in_window(sample.time);
  };
  const filters::Interval all = extent();
  for (const AllocationCounters::First& first : counters_.first_samples(samples, std::midpoint(all.first, all.last))) {
    Sample& sample = reader.listed[first.index];
    const std::int64_t thread = ids_of(result.thread, first.thread).java;
    result.accounted_threads.push_back(thread);
    if (!counts(sample)) continue;
    result.openings.push_back({result.groups.size(), thread, first.own_weight});
    result.groups.emplace_back(keys_of(sample), Weight::of_one(sample.amount));
    sample.selected = false;
  }
  for (const std::uint64_t thread : counters_.accounted_for())
    result.accounted_threads.push_back(ids_of(result.thread, thread).java);
  for (const Sample& sample : reader.listed) {
    if (counts(sample)) reader.tally[keys_of(sample)] += Weight::of_one(sample.amount);
  }
}

}  // namespace jfr::profiles
