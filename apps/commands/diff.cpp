#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <cmath>

#include "analysis/diff/comparison.hpp"
#include "analysis/profiles/formats.hpp"
#include "analysis/query/passes.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/profile_options.hpp"
#include "apps/options/reading_options.hpp"
#include "apps/shell/result_options.hpp"
#include "libjfr/io/compressed_output.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;
using profiles::Profile;

constexpr std::size_t rows_on_a_screen = 4;
constexpr std::size_t width_in_a_log = 200;

double parse_percentage(const std::string& text) {
  double percent = 0;
  if (!text.ends_with('%') || !absl::SimpleAtod(text.substr(0, text.size() - 1), &percent) || !std::isfinite(percent) ||
      percent < 0) {
    throw UsageError(fmt::format("--fail-above takes a percentage such as 25%, not '{}'", text));
  }
  return percent / 100;
}

std::string heading_for(const char* side, const std::string& name, const diff::Run& run) {
  std::set<std::string> sources;
  for (const diff::Spending* spending : {&run.cpu, &run.allocation, &run.lock_waits})
    sources.insert(spending->sources.begin(), spending->sources.end());
  const std::string first = profiles::time_text(std::ranges::min(run.recordings, {}, &profiles::Coverage::first).first);
  return fmt::format("{} {}, {:.1f} s from {}{}{}\n", side, visible(name), run.seconds, first,
                     sources.empty() ? "" : "; ", visible(absl::StrJoin(sources, ", ")));
}

class Diff : public Command {
  void declare(Flags& flags) override {
    flags.add_choice("--per", {"second", "run"}, per_, "Figures for each second of recording (default), or totals");
    flags.add_text("--fail-above", "PERCENT", fail_above_,
                   "Exit with 1 if CPU time, allocation, lock waits or GC pauses grew by more");
    flags.add_choice("--format", {"table", "json", "jsonl", "csv", "html"}, format_,
                     "What to write (default: by OUT's extension, or else table)");
    flags.add_count(
        "--limit", limit_,
        fmt::format("At most this many findings in each section (default: {} in a table)", rows_on_a_screen));
    flags.add_text("--output", "FILE", output_, "Write here, and not to standard output").short_name = "-o";
    flags.section("For html");
    profile_.declare(flags);
    reading_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    const std::vector<std::string>& words = invocation.words;
    settle_output(words);
    if (format_ != "html" && profile_.is_made())
      throw UsageError("--profile is for the flame graph; name an .html output");
    if (words[0] == "-" && words[1] == "-") throw UsageError("only one of the two can be standard input");
    const diff::Options options{per_ != "run",
                                fail_above_ ? std::optional(parse_percentage(*fail_above_)) : std::nullopt,
                                limit_ == SIZE_MAX && format_ == "table" ? rows_on_a_screen : limit_};
    const std::array sides{reading_.open({words[0]}, invocation), reading_.open({words[1]}, invocation)};
    OutputOptions access;
    for (const auto& side : sides) {
      access.permissions.restrict_to(side->found().permissions);
      access.inputs.insert(access.inputs.end(), side->found().files.begin(), side->found().files.end());
    }
    const std::unique_ptr<Output> output = open_output(output_.value_or("-"), access);

    const bool compares_all = format_ != "html" || options.fail_above;
    if (format_ == "html") write_graph(*sides[0], *sides[1], options, !compares_all, *output);
    diff::Comparison comparison;
    if (compares_all) {
      const diff::Run before(*sides[0]);
      const diff::Run after(*sides[1]);
      require_time(before.seconds, words[0]);
      require_time(after.seconds, words[1]);
      comparison = compare(before, after, options);
      if (format_ == "table")
        output->write(as_bytes(heading_for("Before:", words[0], before) + heading_for("After: ", words[1], after)));
      if (format_ != "html") write_findings(comparison, options, *output);
    }
    output->commit();
    for (const std::string& caveat : comparison.caveats) warn(caveat);
    if (!comparison.failures.empty())
      warn(fmt::format("{}; --fail-above allows {}", absl::StrJoin(comparison.failures, ", "),
                       fail_above_.value_or("")));
    if (!is_complete(*sides[0]) || !is_complete(*sides[1])) return exit_error;
    if (options.fail_above && comparison.failures.empty() && !comparison.can_judge)
      throw Error("--fail-above cannot pass what was not compared; record both sides with the same settings");
    return comparison.failures.empty() ? exit_success : exit_found;
  }

  // A third word is the output only if its extension says so, lest a pattern such as *.jfr cost a recording.
  void settle_output(const std::vector<std::string>& words) {
    const auto format_of = [](fs::path path) -> std::string {
      if (compression_for(path) != Compression::none) path.replace_extension();
      const std::string extension = absl::AsciiStrToLower(path.extension().string());
      for (const char* format : {"html", "json", "jsonl", "csv"}) {
        if (extension == fmt::format(".{}", format)) return format;
      }
      return extension == ".htm" ? "html" : extension == ".txt" ? "table" : "";
    };
    if (words.size() == 3 && !output_ && !format_of(words[2]).empty()) {
      output_ = words[2];
    } else if (words.size() != 2) {
      throw UsageError(
          "expected two recordings or folders, and perhaps an output that ends in .html, .json, .csv or .txt");
    }
    if (format_.empty() && output_) format_ = format_of(*output_);
    if (format_.empty()) format_ = "table";
  }

  static void require_time(double seconds, const std::string& name) {
    if (seconds > 0) return;
    throw Error(
        fmt::format("{}: no time is recorded within the window, so there is nothing to compare", visible(name)));
  }

  void write_findings(const diff::Comparison& comparison, const diff::Options& options, Output& output) const {
    const auto print = [&](std::string_view text) { output.write(as_bytes(text)); };
    if (format_ != "table") return comparison.findings.write(*ResultOptions{.format = format_}.sink(print));
    print(options.per_second ? "Amounts are for each second of recording.\n\n" : "Amounts are totals.\n\n");
    if (comparison.findings.size() == 0) return print("No change beyond what chance explains.\n");
    comparison.findings.write(*tables::terminal_sink(
        print,
        {.width = output_ || terminal_width() == 0 ? width_in_a_log : terminal_width(), .cuts_beginning = true}));
    if (comparison.left_out > 0)
      print(fmt::format("\n{} smaller change(s) are left out; --limit N shows more.\n", comparison.left_out));
  }

  void write_graph(RecordingSet& before, RecordingSet& after, const diff::Options& options, bool is_last_reading,
                   Output& output) const {
    const auto table = std::make_shared<profiles::StackTable>();
    const profiles::StackDetail detail{
        .lines = true, .across_runs = true, .threads = profiles::StackDetail::Threads::by_name};
    std::vector<profiles::ProfileRequest> requests = profile_.requests();
    if (profile_.is_made()) requests.resize(1);
    const auto read = [&](RecordingSet& recordings) {
      profiles::Profiler profiler(requests, profiles::Profiler::Wants::first_present, detail, table);
      query::reap(recordings, {}, &profiler, is_last_reading);
      std::vector<Profile> profiles = profiler.finish();
      const auto found = std::ranges::find_if(profiles, [](const Profile& one) { return !one.entries.empty(); });
      // One side may well have had no waits, or no such events.
      Profile chosen = std::move(found == profiles.end() ? profiles.front() : *found);
      if (found == profiles.end() && !profile_.is_made()) {
        throw Error(fmt::format("{}: there is no {} profile; choose another with --profile",
                                visible(recordings.name(0)), requests.size() == 1 ? requests[0].name : "usual"));
      }
      requests = {chosen.request};
      const double seconds = diff::seconds_in(profiler.coverage());
      require_time(seconds, recordings.name(0));
      return std::pair(std::move(chosen),
                       options.per_second && requests[0].kind != profiles::ProfileKind::live ? seconds : 0);
    };
    const auto [from, from_seconds] = read(before);
    const auto [to, to_seconds] = read(after);
    if (from.entries.empty() && to.entries.empty())
      throw Error(fmt::format("no selected event of either side counts for --profile {}", visible(to.request.name)));
    profiles::write_differential_flame_graph({from, from_seconds}, {to, to_seconds}, diff::deviations_of_total, output);
  }

  std::string per_;
  std::optional<std::string> fail_above_;
  std::string format_;
  std::size_t limit_ = SIZE_MAX;
  std::optional<std::string> output_;
  ProfileChoice profile_;
  ReadingOptions reading_;
};

const bool registered = register_command<Diff>({
    .name = "diff",
    .position = {Purpose::find, 2},
    .summary = "Say what changed between two recordings",
    .usage = {"[OPTION...] BEFORE AFTER [OUT]"},
    .description =
        "Compares CPU time, allocation, lock waits, GC pauses, exceptions, the latency of the application's events, "
        "flags and properties, and leaves out what chance explains. Either side may be a folder of recordings. Filters "
        "and windows apply to both.\n\n"
        "An output that ends in .html is a flame graph, red where AFTER has more and blue where it has less.",
    .examples = {"jfr-tool diff before.jfr after.jfr", "jfr-tool diff --per run --fail-above 25% before.jfr after.jfr",
                 "jfr-tool diff --profile alloc before.jfr after.jfr change.html"},
});

}  // namespace
}  // namespace jfr::app
