#include "analysis/diff/run.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "analysis/profiles/profiler.hpp"
#include "analysis/query/query.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::diff {
namespace {

using profiles::no_frame;
using profiles::Profile;
using tables::Table;

enum Question : std::uint8_t { enabled, pauses, exceptions, counter, latencies, flags, properties };

std::vector<std::string> questions() {
  std::string quantiles;
  for (const double& fraction : latency_fractions) {
    quantiles += fmt::format(", quantile(duration, {}) as q{}", fraction, &fraction - latency_fractions);
  }
  std::vector<std::string> all(properties + 1);
  all[enabled] = R"(ActiveSetting[name="enabled"] | groupBy(settingFor, count(if(value="true", 1, null)) as on))";
  all[pauses] = "GCPhasePause | groupBy(count() as events, sum(duration) as total, stddev(duration) as deviation)";
  // An error has an event of each of the JDK's two types.
  all[exceptions] =
      "(JavaExceptionThrow|JavaErrorThrow|datadog.ExceptionCount)"
      " | groupBy(coalesce(thrownClass, type) as class, eventType, sum(coalesce(count, 1)) as thrown)";
  all[counter] =
      "ExceptionStatistics | groupBy(recording, first(throwables) as before, last(throwables) as after,"
      " min(startTime) as start, max(startTime) as end)"
      " | groupBy(sum(after - before) as thrown, sum(end - start) as time)";
  all[latencies] = R"(events[not starts_with(eventType, "jdk.") and not starts_with(eventType, "datadog.")])"
                   " | groupBy(eventType, count(duration) as events" +
                   quantiles + ")";
  all[flags] = R"((jdk.*Flag|jdk.*FlagChanged|JVMInformation) | groupBy(coalesce(name, "JVM version") as flag,)"
               " last(coalesce(newValue, value, jvmVersion)) as setting)";
  all[properties] = "InitialSystemProperty | groupBy(key as name, last(value) as text)";
  return all;
}

double number_in(const tables::Cell& cell) { return cell.is_number() ? cell.number() : 0; }

std::string text_of(const tables::Cell& cell) {
  Buffer text;
  jfrpath::put_plain(text, cell);
  return std::string(text.text());
}

// These name the recording or the process, and so differ between any two runs.
bool is_of_one_run(std::string_view name) {
  constexpr auto names =
      std::to_array<std::string_view>({"StartFlightRecording", "FlightRecorderOptions", "SharedBaseAddress",
                                       "sun.java.command", "sun.java.launcher.pid", "PID"});
  return std::ranges::count(names, name) > 0;
}

std::map<std::string, std::string> settings_in(const Table& table) {
  std::map<std::string, std::string> settings;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (const std::string name = text_of(table.at(row, 0)); !is_of_one_run(name))
      settings[name] = text_of(table.at(row, 1));
  }
  return settings;
}

// Nothing if the recordings do not say.
std::optional<bool> is_any_enabled(const Table& settings, std::initializer_list<std::string_view> types) {
  std::optional<bool> enabled;
  for (std::size_t row = 0; row < settings.size(); ++row) {
    if (std::ranges::count(types, text_of(settings.at(row, 0))) > 0)
      enabled = enabled == true || settings.at(row, 1).is_true();
  }
  return enabled;
}

Spending spending_in(const Profile& profile, std::initializer_list<std::string_view> parts) {
  const profiles::StackTable& table = *profile.table;
  Spending spending{Amount{}};
  for (const auto& [source, events] : profile.counted) spending.sources.insert(source);
  for (const std::string_view part : parts) {
    absl::flat_hash_map<std::uint32_t, Amount> by_name;
    spending.total = Amount{};
    for (const auto& [place, weight, shown] : profile.entries) {
      // The recorder waits for its own locks as it starts.
      const bool is_recorders = profile.request.kind == profiles::ProfileKind::lock && place.object_class != no_frame &&
                                table.name_of(place.object_class).starts_with("jdk.jfr.");
      if (is_recorders) continue;
      const Amount amount{static_cast<double>(weight.events), static_cast<double>(weight.amount), weight.squares};
      const std::uint32_t frame = part == "method"   ? table.stack(place.stack).front()
                                  : part == "site"   ? profiles::caller_in(table, place.stack)
                                  : part == "thread" ? place.thread
                                                     : place.object_class;
      if (frame != no_frame) by_name[table.frames()[frame].name] += amount;
      *spending.total += amount;
    }
    for (const auto& [name, amount] : by_name) spending.parts[std::string(part)][table.names()[name]] = amount;
  }
  return spending;
}

// HotSpot measures what each thread allocated up to its last sample, so chance bears only on a sample or two of each.
void narrow_total(Spending& allocation, const Profile& profile) {
  const auto is_measured = [](const std::string& source) {
    return source.starts_with("jdk.") && !source.ends_with("profiler");
  };
  if (profile.entries.empty() || !std::ranges::all_of(allocation.sources, is_measured)) return;
  absl::flat_hash_set<std::uint32_t> threads;
  for (const Profile::Entry& entry : profile.entries) threads.insert(entry.place.thread);
  allocation.total->squares *= std::min(1.0, 4.0 * static_cast<double>(threads.size()) / allocation.total->events);
}

Spending exceptions_in(const Table& table) {
  Spending spending{Amount{}};
  auto& by_class = spending.parts["class"];
  std::map<std::pair<std::string, std::string>, double> by_class_and_source;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::string name = profiles::stable_name(text_of(table.at(row, 0)), true);
    const double count = by_class_and_source[{name, text_of(table.at(row, 1))}] += number_in(table.at(row, 2));
    if (count > by_class[name].sum) by_class[name] = {count, count, count};
  }
  for (const auto& [name, amount] : by_class) *spending.total += amount;
  return spending;
}

// The counter is read once a second, so the recording's ends are an estimate.
std::optional<Amount> thrown_in(const Table& table, double seconds) {
  const double observed = number_in(table.at(0, "time")) / 1e9;
  if (observed < seconds / 4 || observed == 0) return std::nullopt;
  const double counted = std::max(0.0, number_in(table.at(0, "thrown")));
  const double scale = std::max(1.0, seconds / observed);
  return Amount{counted, counted * scale, counted * scale * scale + std::pow(counted * (scale - 1) / 5, 2)};
}

}  // namespace

double seconds_in(std::span<const profiles::Coverage> recordings) {
  double seconds = 0;
  for (const profiles::Coverage& covered : recordings) seconds += static_cast<double>(covered.nanos) / 1e9;
  return seconds;
}

Run::Run(query::Recordings& input) {
  using profiles::ProfileRequest;
  // Deep enough to get from a park to the code that asked for the lock.
  constexpr std::size_t depth = 12;
  profiles::Profiler profiler(
      {ProfileRequest::named("cpu"), ProfileRequest::named("alloc"), ProfileRequest::named("lock")},
      profiles::Profiler::Wants::all,
      {.depth = depth, .parameters = true, .across_runs = true, .threads = profiles::StackDetail::Threads::by_id});
  std::vector<Table> answers;
  for (const query::Answer& answer : query::answer_all(input, questions(), &profiler))
    answers.push_back(answer.rows.table());
  const std::vector<Profile> profiles = profiler.finish();
  recordings = profiler.coverage();
  seconds = seconds_in(recordings);

  cpu = spending_in(profiles[0], {"method", "thread"});
  allocation = spending_in(profiles[1], {"method", "class"});
  narrow_total(allocation, profiles[1]);
  lock_waits = spending_in(profiles[2], {"site"});
  const double count = number_in(answers[pauses].at(0, "events"));
  const double total = number_in(answers[pauses].at(0, "total"));
  const double deviation = number_in(answers[pauses].at(0, "deviation"));
  gc_pauses.total = {count, total, count == 0 ? 0 : count * deviation * deviation + total * total / count};
  exceptions = exceptions_in(answers[Question::exceptions]);
  thrown = thrown_in(answers[counter], seconds);

  // A program may well have no waits, pauses or exceptions. Without samples, it more likely was not sampled.
  const auto note = [&](Spending& spending, std::initializer_list<std::string_view> types, bool by_default) {
    spending.is_recorded = spending.total->events > 0 || is_any_enabled(answers[enabled], types).value_or(by_default);
  };
  note(cpu, {"jdk.ExecutionSample", "jdk.CPUTimeSample"}, false);
  note(allocation, {"jdk.ObjectAllocationSample", "jdk.ObjectAllocationInNewTLAB"}, false);
  note(lock_waits, {"jdk.JavaMonitorEnter", "jdk.ThreadPark"}, true);
  note(gc_pauses, {"jdk.GCPhasePause"}, true);
  note(exceptions, {"jdk.JavaExceptionThrow", "jdk.JavaErrorThrow"}, true);

  const Table& timed = answers[Question::latencies];
  for (std::size_t row = 0; row < timed.size(); ++row) {
    Latency latency{number_in(timed.at(row, 1))};
    for (std::size_t at = 0; at < std::size(latency_fractions); ++at)
      latency.quantiles.push_back(number_in(timed.at(row, at + 2)));
    if (latency.quantiles.back() > 0) latencies[text_of(timed.at(row, 0))] = std::move(latency);
  }
  flags = settings_in(answers[Question::flags]);
  // The rest says when and by whom it was built.
  if (const auto version = flags.find("JVM version"); version != flags.end())
    version->second.resize(std::min(version->second.size(), version->second.find(" JRE (")));
  properties = settings_in(answers[Question::properties]);
}

}  // namespace jfr::diff
