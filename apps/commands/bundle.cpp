#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "apps/batch/file_list.hpp"
#include "apps/batch/input_flags.hpp"
#include "apps/batch/output_names.hpp"
#include "apps/options/input_warnings.hpp"
#include "apps/options/map_file.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/removed_events.hpp"
#include "apps/options/report_file.hpp"
#include "apps/options/selection_options.hpp"
#include "apps/ticket/bundle_writer.hpp"
#include "apps/ticket/contents.hpp"
#include "filters/logs/file_names.hpp"
#include "filters/logs/text_files.hpp"
#include "libjfr/io/storage.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

std::uint64_t count_of(const filters::RedactionReport& redactions) {
  std::uint64_t count = 0;
  for (const filters::RedactionReport::Row& row : redactions.replaced) count += row.count;
  return count;
}

class Bundle : public Command {
  struct Recording {
    fs::path place;
    Treatment treatment;
    filters::RedactionHandle redaction;
    std::unique_ptr<filters::Notes> notes;
    bool was_read = false;  // Not if the time window has none of its events.
  };

  void declare(Flags& flags) override {
    flags.section("Output");
    flags.add_text("--output", "FILE", output_, "Write this zip archive, replacing it").short_name = "-o";
    flags.add_text("--output-dir", "DIR", output_folder_, "Write a folder instead, which must be new or empty");
    flags.add_choice("--compress", {"zst", "gz"}, compression_, "Compress the files under --output-dir");
    flags.add_switch("--force", force_, "Replace an existing map");
    report_file_.declare(flags);
    map_.declare(flags);
    policy_.declare(flags);
    selection_.declare(flags);
    declare_input_flags(flags, options_.input);
    declare_file_lists(flags, lists_);
    flags.add_list("--exclude", options_.excluded, "Leave out the files and folders with these names").value_name =
        "GLOB";
    flags.add_switch("--only-recordings", options_.only_recordings, "Leave out every file that is no recording");
  }

  int run(const Invocation& invocation) override {
    check_outputs();
    writer_.emplace(options_.output, output_ ? BundleWriter::Form::zip : BundleWriter::Form::folder);
    const filters::Redactor& redactor = policy_.redactor(filters::Redactor::Path::sifted, map_.begin(force_));
    find_contents(invocation.words);
    std::vector<filters::TextSource> sources;
    sources.reserve(contents_.texts.size());
    for (const Member& text : contents_.texts) sources.push_back(text.source);
    filters::TextFiles texts(redactor.policy(), sources, {.threads = invocation.pipeline.threads});
    if (!contents_.recordings.empty())
      runner_.emplace(contents_.recordings, options_.input, invocation, std::nullopt, warn, contents_.archived);

    const auto knowledge = std::make_shared<const filters::Knowledge>(redactor.policy(), learn(texts));
    filters::FileNames names(redactor.policy(), *knowledge);
    names.reserve(checksums_name);
    names.reserve(summary_name);
    write_recordings(knowledge, names);
    write_texts(texts, *knowledge, names);
    write_summary(*knowledge, invocation.pipeline);
    conclude(knowledge, invocation.pipeline.threads);
    return runner_ && runner_->empty_windows() > 0 ? exit_found : exit_success;
  }

  void check_outputs() {
    if (output_.has_value() == output_folder_.has_value())
      throw UsageError("give either --output ticket.zip or --output-dir DIR");
    options_.output = output_ ? *output_ : output_folder_.value_or("");
    if (options_.output.empty()) throw UsageError("the name of the output is empty");
    if (!compression_.empty() && output_)
      throw UsageError("--compress needs --output-dir; a zip archive is compressed anyway");
    if (!compression_.empty()) compression_.insert(0, ".");
    report_file_.check(policy_);
    if (const std::string report = report_file_.path().value_or("-"); report != "-" && lies_in(report, options_.output))
      throw UsageError("the report has the files' real names, and would go out with the bundle; give it another place");
    map_.keep_apart_from(options_.output);
    map_.keep_apart_from(report_file_.path().value_or(""));
  }

  void find_contents(std::vector<std::string> names) {
    add_listed_names(names, lists_);
    contents_ = Contents::find(names, options_);
    for (const std::string& name : contents_.uninspectable)
      complain(name + ": it is neither a recording nor text, so it cannot be inspected");
    std::size_t refused = contents_.uninspectable.size();
    if (policy_.redactor().seals()) {
      for (const Member& text : contents_.texts)
        complain(text.source.name + ": it is text, which the guarantee of the policy 'sealed' cannot cover");
      refused += contents_.texts.size();
    }
    if (refused > 0)
      throw Error(
          fmt::format("no bundle was written; leave out {} file(s) with --exclude or --only-recordings", refused));
    if (contents_.recordings.empty() && contents_.texts.empty()) throw Error("there is no file to put in the bundle");
  }

  filters::Notes learn(filters::TextFiles& texts) {
    const filters::CompiledPolicy& policy = policy_.redactor().policy();
    filters::Notes notes;
    recordings_.resize(runner_ ? runner_->size() : 0);
    read_recordings(false, [&](Recording& recording, const Batch::Item& item, const Found& found) -> Work {
      recording.place = contents_.folders[found.path] / (found.stem.string() + ".jfr");
      selection_.add_to(recording.treatment, item);
      recording.redaction = policy_.redactor().add_to(recording.treatment, [&recording](filters::Notes own) {
        recording.notes = std::make_unique<filters::Notes>(std::move(own));
      });
      return {recording.treatment.preparation, [&] {
                notes.add(*std::exchange(recording.notes, nullptr));
                recording.was_read = true;
              }};
    });
    texts.learn(notes);
    for (const Recording& recording : recordings_) filters::learn_from_name(recording.place, policy, notes);
    for (const Member& text : contents_.texts) filters::learn_from_name(text.place, policy, notes);
    policy_.redactor().add_key_to(notes);
    return notes;
  }

  template <class Plan>
  void read_recordings(bool last, const Plan& plan) {
    if (!runner_) return;
    const auto plan_one = [&](std::size_t index, const std::shared_ptr<Input>& input) {
      const Found& found = runner_->found().recordings[index];
      return plan(recordings_[index], {.input_name = found.name, .input = input, .output_is_recording = true}, found);
    };
    runner_->run({.plan = plan_one, .last = last});
    if (runner_->failures() > 0)
      throw Error(
          fmt::format("{} of {} recordings failed, so no bundle was written", runner_->failures(), runner_->size()));
  }

  void write_recordings(const std::shared_ptr<const filters::Knowledge>& knowledge, filters::FileNames& names) {
    read_recordings(true, [&](Recording& recording, const Batch::Item& item, const Found& /*found*/) -> Work {
      if (!recording.was_read) return {{std::make_shared<SummaryPass>()}};
      recording.redaction.redaction()->know(knowledge);
      BundleWriter::Staged& staged = writer_->add(names.name_for(recording.place), compression_);
      staged.file.events.emplace();
      const auto pass = std::make_shared<RewritePass>(recording.treatment, [&] { return writer_->open(staged); });
      return {{pass}, [&, pass, item] {
                const Recording done = std::exchange(recording, {});
                filters::RedactionReport redactions = done.redaction.report();
                redactions.only_where_named.clear();
                record(item.input_name, staged, redactions, removed_as_json(pass->report(), policy_.redactor()));
                if (pass->report().total.removed > 0) report_removed(pass->report());
                policy_.show(redactions, item);
                warn_about(item, done.treatment.warnings());
                warn_about(item, warnings_of(pass->report()));
              }};
    });
  }

  void write_texts(filters::TextFiles& texts, const filters::Knowledge& knowledge, filters::FileNames& names) {
    std::vector<BundleWriter::Staged*> staged;
    staged.reserve(contents_.texts.size());
    for (const Member& text : contents_.texts)
      staged.push_back(&writer_->add(names.name_for(text.place), compression_));
    const auto outcomes = texts.rewrite(knowledge, [&](std::size_t index) { return writer_->open(*staged[index]); });
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
      const filters::RedactionReport& redactions = outcomes[index].report;
      record(contents_.texts[index].source.name, *staged[index], redactions, nlohmann::ordered_json::object());
      report(redactions.replaced.empty() ? "Nothing to redact." : "Redacted:" + rows_as_text(redactions.replaced));
      if (!redactions.remaining.empty())
        warn_about(staged[index]->file.name,
                   {"values that a field rule redacted remain in this text; --secrets-from removes them everywhere:" +
                    rows_as_text(redactions.remaining)});
    }
  }

  // A file goes by its new name, since the old one may hold a secret.
  void record(const std::string& input_name, BundleWriter::Staged& staged, const filters::RedactionReport& redactions,
              nlohmann::ordered_json more) {
    staged.file.replacements = count_of(redactions);
    more["output"] = staged.file.name;
    report_file_.add(input_name, redactions, more);
    report(fmt::format("==> {} <==", staged.file.name));
  }

  // It is made of the copies, and is redacted as any text is.
  void write_summary(const filters::Knowledge& knowledge, const PipelineOptions& pipeline) {
    std::vector<BundledFile> files;
    for (const BundleWriter::Staged* staged : writer_->complete()) {
      BundledFile& file = files.emplace_back(staged->file);
      if (!file.events) continue;
      const auto pass = std::make_shared<SummaryPass>();
      run_job({open_input(staged->path()), {pass}}, pipeline);
      file.events = pass->summary();
    }
    const std::string text = summary_text(files, policy_.policy_name());
    const auto open = [&](std::size_t /*index*/) { return writer_->open(writer_->add(std::string(summary_name))); };
    if (!policy_.redactor().seals()) {
      const auto read = [&] { return std::make_unique<StorageWindow>(memory_storage(as_bytes(text))); };
      filters::TextFiles(policy_.redactor().policy(), {{std::string(summary_name), read}}, {1})
          .rewrite(knowledge, open);
      return;
    }
    const std::unique_ptr<Output> output = open(0);
    output->write(as_bytes(text));
    output->commit();
  }

  // The bundle comes last, so that none appears if anything fails.
  void conclude(const std::shared_ptr<const filters::Knowledge>& knowledge, std::size_t threads) {
    const std::shared_ptr<filters::Redaction> all = policy_.redactor().begin_recording();
    all->know(knowledge);
    if (const auto ordinary = all->report().only_where_named; !ordinary.empty())
      report("Ordinary text, replaced only where it is named:" + rows_as_text(ordinary));
    policy_.show_unmatched_lines();
    OutputOptions options{contents_.permissions, contents_.files};
    if (runner_) options.permissions.restrict_to(runner_->found().permissions);
    report_file_.write(policy_, options, {{"unmatched_lines", policy_.redactor().unmatched_lines()}});
    map_.write(options, threads);
    const std::size_t count = writer_->complete().size() - 1;
    writer_->commit(options);
    report(fmt::format("Wrote {} with {} file(s), their checksums and a summary", options_.output.string(), count));
  }

  std::optional<std::string> output_;
  std::optional<std::string> output_folder_;
  std::string compression_;
  bool force_ = false;
  std::vector<std::string> lists_;
  Contents::Options options_;
  ReportFile report_file_;
  MapFile map_;
  PolicyOptions policy_{true};
  SelectionOptions selection_;

  Contents contents_;
  std::optional<BundleWriter> writer_;
  std::optional<Runner> runner_;
  std::vector<Recording> recordings_;
};

const bool registered = register_command<Bundle>({
    .name = "bundle",
    .position = {Purpose::share, 3},
    .summary = "Sanitise the recordings and logs of one support ticket, and pack them",
    .usage = {"[OPTION...] IN... --output TICKET.zip", "[OPTION...] IN... --output-dir DIR"},
    .description =
        "Each IN is a recording, a text file such as a log or a thread dump, or a folder or zip archive of those. They "
        "may be compressed. All are read before any is written, so a secret that one names goes from all, and from "
        "the names of files. Text keeps every other byte, except for the raw memory in a crash log.\n\n"
        "A file that cannot be inspected, such as a heap dump, is an error, and no bundle appears. So is a text file "
        "under the policy 'sealed'. The bundle has checksums and a summary, passes 'jfr-tool audit', and never holds "
        "the key or a map.",
    .examples = {"jfr-tool bundle app.jfr hs_err_pid4711.log logs --output ticket.zip",
                 "jfr-tool bundle --policy strict --map ticket.map --exclude '*.hprof' incident -o ticket.zip"},
});

}  // namespace
}  // namespace jfr::app
