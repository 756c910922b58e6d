#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "apps/batch/batch.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/input_warnings.hpp"
#include "apps/options/map_file.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/removed_events.hpp"
#include "apps/options/report_file.hpp"
#include "apps/options/selection_options.hpp"
#include "apps/ticket/text_hint.hpp"
#include "filters/text/characters.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

class Scrub : public Command {
  void declare(Flags& flags) override {
    flags.add_switch("--dry-run", dry_run_, "Report what would be removed, and write no recording");
    report_file_.declare(flags);
    policy_.declare(flags);
    map_.declare(flags);
    selection_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    const int status = pointing_to_bundle(invocation.words, [&] { return scrub(invocation); });
    if (status != exit_error) point_to_bundle(batch_.skipped());
    return status;
  }

  int scrub(const Invocation& invocation) {
    report_file_.check(policy_);
    if (dry_run_) batch_.discard_outputs();
    const filters::Redactor& redactor = policy_.redactor(filters::Redactor::Path::sifted, map_.begin(batch_.forces()));
    map_.keep_apart_from(batch_.output_folder().value_or(""));
    map_.keep_apart_from(report_file_.path().value_or(""));
    const int status = batch_.run(invocation, [&](const Batch::Item& item) { return plan(item, redactor); });
    if (idle_rules_ && !idle_rules_->empty())
      report("Your rules that replaced nothing: " + visible(absl::StrJoin(*idle_rules_, ", ")));
    if (idle_rules_) policy_.show_unmatched_lines();
    if (idle_rules_ && !dry_run_) map_.write(batch_.shared_output_options(), invocation.pipeline.threads);
    report_file_.write(policy_, batch_.shared_output_options(), {{"unmatched_lines", redactor.unmatched_lines()}});
    return status;
  }

  Batch::Work plan(const Batch::Item& item, const filters::Redactor& redactor) {
    if (!dry_run_ && report_file_.is(item.output_name))
      throw UsageError("the report and the recording cannot go to the same place; give --report another name");
    map_.keep_apart_from(item.output_name);
    const std::string extension = std::filesystem::path(item.output_name).extension();
    if (filters::is_among(extension, {".json", ".jsonl", ".csv", ".parquet", ".html", ".txt"}))
      warn(fmt::format("{} will be a recording, whatever its name; 'jfr-tool convert' writes other formats",
                       visible(item.output_name)));
    Treatment treatment;
    selection_.add_to(treatment, item);
    const filters::RedactionHandle redaction = redactor.add_to(treatment);
    const auto pass = std::make_shared<RewritePass>(treatment, item.open_output);
    return {treatment.passes(pass), [=, this] {
              if (dry_run_)
                report(fmt::format("Dry run of {}", visible(item.input_name)));
              else if (item.output_name != "-")
                report(fmt::format("Wrote {}", visible(item.output_name)));
              report_removed(pass->report());
              const filters::RedactionReport redactions = redaction.report();
              policy_.show(redactions, item, dry_run_);
              if (!idle_rules_) idle_rules_ = redactions.idle_rules;
              std::erase_if(*idle_rules_, [&](const std::string& id) { return !redactions.idle_rules.contains(id); });
              report_file_.add(item.input_name, redactions, removed_as_json(pass->report(), redactor));
              warn_about(item, treatment.warnings());
              warn_about(item, warnings_of(pass->report()));
            }};
  }

  bool dry_run_ = false;
  std::optional<std::set<std::string>> idle_rules_;  // In every recording so far.
  ReportFile report_file_;
  MapFile map_;
  PolicyOptions policy_{true};
  SelectionOptions selection_;
  Batch batch_{Batch::Writes::recordings};
};

const bool registered = register_command<Scrub>({
    .name = "scrub",
    .position = {Purpose::share, 1},
    .summary = "Write a copy of a recording without its secrets and without the events that you name",
    .usage = {"[OPTION...] IN [OUT]", "[OPTION...] IN... --output-dir DIR"},
    .description = "The copy holds only the events that pass the filters and the constants that those reach. It goes "
                   "to OUT, or to "
                   "IN-scrubbed.jfr beside the input; - is standard input or output. The input is never changed.\n\n"
                   "Passwords, tokens and keys become [REDACTED] unless --policy says otherwise, and what only "
                   "looks like one gets a pseudonym. The report names each rule, place and count, and never a value. "
                   "'secrets' and 'strict' are best effort; 'sealed' keeps only what is on a list.\n\n"
                   "An exclusion that matches nothing and looks like a typo is an error, and nothing is written.",
    .examples = {"jfr-tool scrub app.jfr", "jfr-tool scrub --policy strict app.jfr for-vendor.jfr.zst",
                 "jfr-tool scrub --policy sealed --map app.map app.jfr",
                 "jfr-tool scrub --policy none --exclude-events InitialEnvironmentVariable app.jfr",
                 "jfr-tool scrub --include-categories GC --exclude-threads 'batch-*' app.jfr"},
});

}  // namespace
}  // namespace jfr::app
