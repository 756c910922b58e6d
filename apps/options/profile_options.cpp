#include "apps/options/profile_options.hpp"

#include <absl/strings/str_join.h>

#include "analysis/profiles/formats.hpp"
#include "analysis/profiles/profiler.hpp"
#include "apps/options/input_warnings.hpp"
#include "libjfr/io/compressed_output.hpp"

namespace jfr::app {

using namespace profiles;

void ProfileChoice::declare(Flags& flags) {
  flags.add_text("--profile", "KIND", profile_,
                 "cpu, wall, alloc, lock, live, nativemem, or an event type (default: the first that is there)");
  flags.add_text("--weight", "FIELD", weight_, "Weigh that type's events by this field (default: each counts 1)");
}

std::vector<ProfileRequest> ProfileChoice::requests() const {
  std::vector<ProfileRequest> all = ProfileRequest::every_kind();
  const ProfileRequest wanted = ProfileRequest::named(profile_.value_or("cpu"), weight_.value_or(""));
  if (weight_ && wanted.kind != ProfileKind::events) {
    throw UsageError("--weight needs an event type as --profile, as in --profile jdk.FileRead --weight bytesRead");
  }
  std::erase(all, wanted);
  all.insert(all.begin(), wanted);
  return all;
}

// One output, and the recordings that go into it.
class ProfileFlags::Graph {
 public:
  Graph(const ProfileFlags& flags, const Batch::Item& item, std::string_view format, std::size_t stack_depth)
      : format_(format),
        open_(item.open_output),
        // The format is defined as gzipped.
        needs_gzip_(format == "pprof" && compression_for(item.output_name) == Compression::none),
        is_chosen_(flags.choice_.is_made()),
        shape_{flags.by_thread_, flags.reverse_, flags.lines_},
        profiler_(flags.choice_.requests(),
                  is_chosen_ ? Profiler::Wants::first_or_else_all : Profiler::Wants::first_present,
                  {.depth = stack_depth,
                   .lines = shape_.lines || format != "collapsed",
                   .frame_types = format == "html",
                   .threads = shape_.by_thread || format != "collapsed" ? StackDetail::Threads::by_name
                                                                        : StackDetail::Threads::none}) {}

  Profiler::Recording& add(const Batch::Item& item, const Treatment& treatment) {
    subject_ = ++recordings_ == 1 ? visible(item.input_name) + ": " : "";
    return profiler_.add_recording(item.input_name, treatment);
  }

  void write() {
    const std::vector<Profile> profiles = profiler_.finish();
    const auto found = std::ranges::find_if(profiles, [](const Profile& one) { return !one.entries.empty(); });
    if (found == profiles.end() || (is_chosen_ && found != profiles.begin())) throw Error(subject_ + lack_in(profiles));
    std::unique_ptr<Output> output = needs_gzip_ ? compressed_output(open_(), Compression::gzip) : open_();
    (format_ == "html"    ? write_flame_graph
     : format_ == "pprof" ? write_pprof
                          : write_collapsed)(*found, shape_, *output);
    output->commit();

    const std::string& name = found->request.name;
    // The other formats say it themselves, but the choice may be news.
    const auto say = found == profiles.begin() ? detail : report;
    say(fmt::format("{}the {} profile. {}", subject_, name,
                    absl::StrJoin(found->origin(recordings_ == 1 ? 1 : 0), ". ")));
    if (!found->has_stacks) {
      warn(fmt::format("{}the events of the {} profile were recorded without stacks; set their stackTrace to true",
                       subject_, name));
    }
    if (found->recordings.size() < recordings_) {
      warn(fmt::format("{} of {} recordings add nothing to the {} profile", recordings_ - found->recordings.size(),
                       recordings_, name));
    }
  }

 private:
  std::string lack_in(std::span<const Profile> profiles) const {
    std::vector<std::string> present;
    for (const Profile& profile : profiles) {
      if (!profile.entries.empty()) present.push_back(profile.request.name);
    }
    const std::string others = present.empty() ? "there is no cpu, wall, alloc, lock, live or nativemem profile"
                                               : "the profiles that are there: " + absl::StrJoin(present, ", ");
    if (!is_chosen_) return others + " in the selected events; --profile also takes an event type with stacks";
    const ProfileRequest& wanted = profiles.front().request;
    if (wanted.kind != ProfileKind::events) {
      return fmt::format("no selected event counts for --profile {}; {}", wanted.name,
                         present.empty() ? "nor for any other" : others);
    }
    return fmt::format("no selected event of a type {} has a stack{}; {}", visible(wanted.name),
                       wanted.weight_field.empty() ? "" : " and a number above 0 in " + visible(wanted.weight_field),
                       others);
  }

  std::string format_;
  OutputOpener open_;
  bool needs_gzip_;
  bool is_chosen_;
  GraphShape shape_;
  Profiler profiler_;
  std::size_t recordings_ = 0;
  std::string subject_;  // Of a message.
};

void ProfileFlags::declare(Flags& flags) {
  flags.section("For collapsed, pprof and html");
  choice_.declare(flags);
  flags.add_switch("--by-thread", by_thread_, "Put each stack under its thread");
  flags.add_switch("--reverse", reverse_, "Start from the innermost frames, and go to their callers");
  flags.add_switch("--lines", lines_, "Tell a method's lines apart");
}

bool ProfileFlags::is_profile_format(std::string_view format) {
  return format == "collapsed" || format == "pprof" || format == "html";
}

void ProfileFlags::refuse() const {
  const char* flag = choice_.is_made() ? "--profile"
                     : by_thread_      ? "--by-thread"
                     : reverse_        ? "--reverse"
                     : lines_          ? "--lines"
                                       : nullptr;
  if (flag != nullptr) throw UsageError(fmt::format("{} needs --format collapsed, pprof or html", flag));
}

Batch::Work ProfileFlags::plan(const Batch::Item& item, const Treatment& treatment, std::string_view format,
                               std::size_t stack_depth, bool joined) {
  const auto graph = joined_ ? joined_ : std::make_shared<Graph>(*this, item, format, stack_depth);
  if (joined) joined_ = graph;
  const auto at_end = [graph, joined] {
    if (!joined) graph->write();
  };
  return {treatment.passes(graph->add(item, treatment).pass(at_end)), [] {}};
}

void ProfileFlags::finish() {
  if (joined_) joined_->write();
}

}  // namespace jfr::app
