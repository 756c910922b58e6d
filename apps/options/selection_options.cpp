#include "apps/options/selection_options.hpp"

#include <fmt/core.h>

#include "filters/jfrpath/where_filter.hpp"
#include "filters/selection/event_filters.hpp"

namespace jfr::app {
namespace {

constexpr std::int64_t default_margin = 5'000'000'000;

void add_conditions(Flags& flags, const char* name, std::vector<jfrpath::EventCondition>& target, const char* help) {
  const auto set = [name, &target](const std::string& text) {
    try {
      target.emplace_back(text);
    } catch (const jfrpath::QueryError& error) {
      throw UsageError(fmt::format("{}: {}", name, error.what()));
    }
  };
  flags.add({.name = name, .value_name = "CONDITION", .help = help, .set = set, .repeatable = true});
}

void add_moment(Flags& flags, const char* name, std::optional<filters::Moment>& target, const char* help) {
  const auto set = [name, &target](const std::string& text) {
    target = filters::Moment::parse(text);
    if (target) return;
    throw UsageError(
        fmt::format("{} takes a time such as 2025-01-31T09:30:00Z, an offset from the start such as 30s, or one "
                    "from the end such as -30s; not '{}'",
                    name, text));
  };
  flags.add({.name = name, .value_name = "TIME", .help = help, .set = set});
}

void add_length(Flags& flags, const char* name, std::optional<std::int64_t>& target, const char* help) {
  const auto set = [name, &target](const std::string& text) {
    target = filters::parse_length_of_time(text);
    if (!target)
      throw UsageError(fmt::format("{} takes a length of time such as 500ms, 30s or 5m, not '{}'", name, text));
  };
  flags.add({.name = name, .value_name = "LENGTH", .help = help, .set = set});
}

}  // namespace

void SelectionOptions::declare(Flags& flags) {
  using Subject = filters::FilterList::Subject;
  const auto add = [&](const char* name, Subject subject, bool excludes, const char* help) {
    const auto set = [=, this](const std::string& text) {
      lists_.push_back(filters::FilterList::parse(subject, excludes, text));
    };
    flags.add({.name = name, .value_name = "LIST", .help = help, .set = set, .repeatable = true});
  };
  flags.section("Filters (a LIST is names or globs with commas between; an event must pass every filter)");
  add("--include-events", Subject::events, false, "Keep only these event types, by simple or full name");
  add("--exclude-events", Subject::events, true, "Remove these event types");
  add("--include-categories", Subject::categories, false, "Keep only these categories, such as GC or JVM");
  add("--exclude-categories", Subject::categories, true, "Remove these categories");
  add("--include-threads", Subject::threads, false, "Keep only the events of these threads");
  add("--exclude-threads", Subject::threads, true, "Remove the events of these threads");
  add_conditions(flags, "--where", conditions_,
                 "Keep only events that match; TYPE[PREDICATE] leaves other types alone");
  declare_window(flags);
}

void SelectionOptions::declare_window(Flags& flags) {
  flags.section("Time window (a TIME is 2025-01-31T09:30:00Z, 30s from the start, or -30s from the end)");
  add_moment(flags, "--since", window_.since, "Keep the events that start at this time or later");
  add_moment(flags, "--until", window_.until, "Keep the events that start at this time or earlier");
  add_length(flags, "--last", last_, "Keep the end of the recording, such as 30s");
  add_conditions(flags, "--around", window_.around, "Keep the events that start near a match (default: within 5s)");
  add_length(flags, "--before", before_, "How long before a match's start");
  add_length(flags, "--after", after_, "How long after a match's end");
  flags.add_switch("--keep-setup", window_.keeps_setup, "Also keep what describes the JVM, its flags and its machine");
}

filters::TimeWindow SelectionOptions::window() const {
  filters::TimeWindow window = window_;
  if (last_ && window.since) throw UsageError("--last and --since cannot be used together");
  if (last_) window.since = {filters::Moment::From::end, -*last_};
  if (window.since && window.until && window.since->from == window.until->from &&
      window.since->nanos > window.until->nanos) {
    throw UsageError("the time window ends before it starts");
  }
  const bool margins = before_ || after_;
  if (margins && window.around.empty()) throw UsageError("--before and --after need --around");
  if (window.keeps_setup && !window.since && !window.until && window.around.empty())
    throw UsageError("--keep-setup is for a time window; without one, those events stay anyway");
  window.before = margins ? before_.value_or(0) : default_margin;
  window.after = margins ? after_.value_or(0) : default_margin;
  return window;
}

void SelectionOptions::add_to(Treatment& treatment, const Batch::Item& item) const {
  filters::add_filters(treatment, lists_, item.output_is_stream);
  using enum filters::WindowUse;
  const filters::WindowUse cuts = item.output_is_stream ? cuts_to_stream : cuts_to_file;
  filters::add_window(treatment, window(), item.output_is_recording ? cuts : selects);
  jfrpath::add_conditions(treatment, conditions_, item.output_is_stream);
}

}  // namespace jfr::app
