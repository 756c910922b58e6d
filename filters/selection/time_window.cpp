#include "filters/selection/time_window.hpp"

#include <fmt/core.h>

#include <atomic>

#include "filters/jfrpath/label.hpp"
#include "filters/selection/intervals.hpp"
#include "filters/selection/names.hpp"
#include "filters/selection/window.hpp"
#include "libjfr/reading/metadata_memo.hpp"
#include "libjfr/writing/chunk_layout.hpp"

namespace jfr::filters {
namespace {

using jfrpath::EventCondition;

constexpr Interval always;

std::int64_t moved(std::int64_t time, std::int64_t by) {
  return static_cast<std::int64_t>(
      std::clamp<jfrpath::Integer>(jfrpath::Integer{time} + by, always.first, always.last));
}

std::optional<std::int64_t> nanos_in(const Value& event, const Field* field) {
  const Value value = field == nullptr ? Value() : event.get(*field);
  return value.time_kind() == TimeKind::none ? std::nullopt : value.nanos();
}

std::string shown(std::int64_t time) {
  Buffer text;
  jfrpath::put_plain(text, jfrpath::Datum::integer(time, jfrpath::Unit::timestamp));
  return std::string(text.text());
}

// HotSpot writes these once in each chunk, at its start or its end.
bool describes_setup(const Type& type) {
  constexpr std::array globs{"jdk.JVMInformation",
                             "jdk.OSInformation",
                             "jdk.CPUInformation",
                             "jdk.VirtualizationInformation",
                             "jdk.CPUTimeStampCounter",
                             "jdk.PhysicalMemory",
                             "jdk.*Configuration",
                             "jdk.*Flag",
                             "jdk.Initial*",
                             "jdk.ActiveRecording",
                             "jdk.ActiveSetting",
                             "jdk.JavaAgent",
                             "jdk.NativeAgent"};
  return std::ranges::any_of(globs, [&](const char* glob) { return glob_matches(glob, type.modern_name); });
}

// As a pass, it finds the recording's extent and the events to keep the surroundings of. Then it selects.
class WindowFilter : public Window, public Pass {
 public:
  WindowFilter(TimeWindow window, bool cuts) : window_(std::move(window)), cuts_(cuts) {}

  bool holds_an_event() const { return holds_an_event_.load(std::memory_order_relaxed); }

  bool needs_pass() const { return !window_.around.empty() || is_offset(window_.since) || is_offset(window_.until); }

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    include(chunk.header());
    if (window_.around.empty() && chunk.header().duration_nanos > 0) return nullptr;
    return std::make_unique<Search>(*this, chunk, bound_.get(chunk.metadata(), [&] { return bind(chunk.metadata()); }));
  }

  void notice(const ChunkHeader& header) override {
    if (!needs_pass()) include(header);
  }
  bool holds(std::int64_t time) const override {
    return resolved().contains(time) && (window_.around.empty() || near_.contains(time));
  }
  std::optional<Share> share_of(const Interval& interval) const override {
    const Interval bounds = resolved();
    const Interval part{std::max(interval.first, bounds.first), std::min(interval.last, bounds.last)};
    if (part.first > part.last) return std::nullopt;
    return window_.around.empty() ? Share{part, part.nanos()} : near_.share_of(part);
  }

  void end() override {
    names_.verify();
    near_.sort();
  }

  void restrict(const Chunk& chunk, EventSelector& selector) override {
    if (!needs_pass()) include(chunk.header());
    const Interval bounds = resolved();
    const bool touched = touches(chunk.header(), bounds);
    // A profiler writes its settings only into its first chunk.
    const bool keeps_settings =
        cuts_ && (touched || (chunk.header().start_nanos <= last_moment(bounds) && !is_from_jvm(chunk.metadata())));
    for (const Type& type : chunk.metadata().types()) {
      const Field* start = type.is_event ? type.field("startTime") : nullptr;
      if (start == nullptr) continue;
      const bool stays = (keeps_settings && type.modern_name == "jdk.ActiveSetting") ||
                         (touched && window_.keeps_setup && describes_setup(type));
      selector.require(type, [this, &chunk, &type, start, bounds, stays](const Record& event) {
        const auto time = nanos_in(Value(chunk, type, event.payload()), start);
        if (!time || !bounds.contains(*time) || (!window_.around.empty() && !near_.contains(*time))) return stays;
        if (!holds_an_event()) holds_an_event_.store(true, std::memory_order_relaxed);
        return true;
      });
    }
  }

  void check() const override {
    if (!cuts_ || holds_an_event()) return;
    const std::vector<std::string> reasons = warnings();
    throw EmptyWindow((reasons.empty() ? "the time window holds no event" : reasons.front()) +
                      "; no recording was written");
  }

  std::vector<std::string> warnings() const override {
    if (!window_.around.empty() && near_.empty()) return {"--around matches no event, so none is kept"};
    const Interval bounds = resolved();
    const bool saw_no_chunk = extent_.first > extent_.last;
    if (saw_no_chunk || std::max(bounds.first, extent_.first) <= std::min(bounds.last, extent_.last)) return {};
    return {fmt::format("the time window holds no part of the recording, which runs from {} to {}",
                        shown(extent_.first), shown(extent_.last))};
  }

 private:
  using Bound = std::vector<EventCondition::Terms>;

  class Search : public ChunkTask {
   public:
    Search(WindowFilter& filter, const Chunk& chunk, std::shared_ptr<const Bound> bound)
        : filter_(filter), chunk_(chunk), bound_(std::move(bound)) {}

    SliceSize slice_size() const override { return SliceSize::never_walked(); }

    Delivery process(Bytes records) override {
      // Some writers leave a chunk's duration at 0. Then its events say where it ends.
      const bool open_ended = chunk_.header().duration_nanos <= 0;
      std::int64_t latest = always.first;
      jfrpath::Scratch scratch;
      Intervals near;
      EventSelector(chunk_).for_each(records, [&](const Type& type, const Record& record) {
        const bool matches = std::ranges::any_of(*bound_, [&](const EventCondition::Terms& terms) {
          return terms[type.index] && terms[type.index]->holds(Value(chunk_, type, record.payload()), scratch);
        });
        if (!matches && !open_ended) return;
        const Value event(chunk_, type, record.payload());
        const auto start = nanos_in(event, type.field("startTime"));
        if (!start) return;
        const std::int64_t end =
            moved(*start, std::max<std::int64_t>(0, nanos_in(event, type.field("duration")).value_or(0)));
        if (open_ended) latest = std::max(latest, end);
        if (matches) near.add({moved(*start, -filter_.window_.before), moved(end, filter_.window_.after)});
      });
      filter_.widen({always.last, latest});
      return {[this, near = std::move(near)] { filter_.near_.add(near); }};
    }

   private:
    WindowFilter& filter_;
    const Chunk& chunk_;
    std::shared_ptr<const Bound> bound_;
  };

  static bool is_offset(const std::optional<Moment>& moment) { return moment && moment->from != Moment::From::epoch; }

  Bound bind(const Metadata& metadata) {
    Bound bound;
    for (const EventCondition& condition : window_.around) {
      if (!condition.is_predicate(metadata)) selected_types(condition.selector(), metadata, names_);
      bound.push_back(condition.bind(metadata, names_));
    }
    return bound;
  }

  bool touches(const ChunkHeader& header, const Interval& bounds) const {
    const std::int64_t end = header.duration_nanos > 0 ? moved(header.start_nanos, header.duration_nanos) : always.last;
    const Interval shared{std::max(header.start_nanos, bounds.first), std::min(end, bounds.last)};
    return shared.first <= shared.last && (window_.around.empty() || near_.overlaps(shared));
  }

  std::int64_t last_moment(const Interval& bounds) const {
    return window_.around.empty() ? bounds.last : std::min(bounds.last, near_.last());
  }

  void include(const ChunkHeader& header) {
    widen({header.start_nanos, moved(header.start_nanos, header.duration_nanos)});
  }
  void widen(const Interval& interval) {
    const std::lock_guard lock(mutex_);
    extent_ = {std::min(extent_.first, interval.first), std::max(extent_.last, interval.last)};
  }

  Interval resolved() const {
    const auto resolve = [&](const std::optional<Moment>& moment, std::int64_t absent) {
      if (!is_offset(moment)) return moment ? moment->nanos : absent;
      return moved(moment->from == Moment::From::start ? extent_.first : extent_.last, moment->nanos);
    };
    return {resolve(window_.since, always.first), resolve(window_.until, always.last)};
  }

  const TimeWindow window_;
  const bool cuts_;
  std::atomic<bool> holds_an_event_ = false;
  jfrpath::NameCheck names_;
  MetadataMemo<Bound> bound_;
  std::mutex mutex_;
  Interval extent_{always.last, always.first};
  Intervals near_;
};

// Reads up to the window's first event, which the selections note as they are asked.
class FirstEventSearch : public Pass {
 public:
  FirstEventSearch(Treatment treatment, std::shared_ptr<const WindowFilter> window)
      : treatment_(std::move(treatment)), window_(std::move(window)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override {
    return std::make_unique<Task>(treatment_.selector(chunk));
  }
  bool satisfied() const override { return window_->holds_an_event(); }
  void end() override { window_->check(); }

 private:
  struct Task : ChunkTask {
    explicit Task(EventSelector chosen) : selector(std::move(chosen)) {}
    Delivery process(Bytes records) override {
      selector.for_each(records, [](const Type& /*type*/, const Record& /*event*/) {});
      return {};
    }

    EventSelector selector;
  };

  Treatment treatment_;
  std::shared_ptr<const WindowFilter> window_;
};

}  // namespace

std::optional<std::int64_t> parse_length_of_time(std::string_view text) {
  if (text == "0") return 0;
  const auto number = text.starts_with('-') ? std::nullopt : jfrpath::parse_number(text);
  if (!number || number->unit != jfrpath::Unit::timespan) return std::nullopt;
  return static_cast<std::int64_t>(std::get<jfrpath::Integer>(number->value));
}

std::optional<Moment> Moment::parse(std::string_view text) {
  const bool from_end = text.starts_with('-');
  if (const auto length = parse_length_of_time(text.substr(from_end ? 1 : 0))) {
    return from_end ? Moment{From::end, -*length} : Moment{From::start, *length};
  }
  const auto time = jfrpath::parse_time(text);
  return time ? std::optional(Moment{From::epoch, *time}) : std::nullopt;
}

void add_window(Treatment& treatment, const TimeWindow& window, WindowUse use) {
  if (!window.since && !window.until && window.around.empty()) return;
  const auto filter = std::make_shared<WindowFilter>(window, use != WindowUse::selects);
  treatment.selections.push_back(filter);
  // First, because other preparations ask the selections.
  if (filter->needs_pass()) treatment.preparation.insert(treatment.preparation.begin(), filter);
  if (use == WindowUse::cuts_to_stream)
    treatment.preparation.push_back(std::make_shared<FirstEventSearch>(treatment, filter));
}

}  // namespace jfr::filters
