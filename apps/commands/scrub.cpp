#include <fmt/core.h>

#include "apps/batch/batch.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/selection_options.hpp"
#include "libjfr/formats/scalars.hpp"

namespace jfr::app {
namespace {

void report_removed(const RewriteReport& removal) {
  if (removal.total.removed == 0) return report("No events removed.");
  std::size_t width = 0;
  for (const auto& [name, counts] : removal.types) {
    if (counts.removed > 0) width = std::max(width, name.size());
  }
  report("Removed events:");
  for (const auto& [name, counts] : removal.types) {
    if (counts.removed > 0)
      report(fmt::format("  {:<{}} {}/{}", visible(name), width, counts.removed, counts.removed + counts.kept));
  }
}

std::vector<std::string> warnings_of(const RewriteReport& removal) {
  std::vector<std::string> warnings;
  if (removal.total.kept == 0 && removal.total.removed > 0) {
    warnings.emplace_back("the filters removed every event; the output is one chunk with no events");
  }
  if (const auto count = removal.uninspected.undeclared_events; count > 0) {
    warnings.push_back(fmt::format("dropped {} event(s) of undeclared types, which cannot be inspected", count));
  }
  if (const auto count = removal.uninspected.spare_bytes; count > 0) {
    warnings.push_back(
        fmt::format("dropped {} spare byte(s) after the fields of events, which cannot be inspected", count));
  }
  return warnings;
}

class Scrub : public Command {
  void declare(Flags& flags) override {
    policy_.declare(flags);
    selection_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    return batch_.run(invocation, [this](const Batch::Item& item) { return plan(item); });
  }

  Batch::Work plan(const Batch::Item& item) {
    Treatment treatment;
    selection_.add_to(treatment, item);
    const auto report_redaction = policy_.add_to(treatment, item);
    const auto pass = std::make_shared<RewritePass>(treatment, item.open_output);
    return {treatment.passes(pass), [=] {
              if (item.output_name != "-") report(fmt::format("Wrote {}", visible(item.output_name)));
              report_removed(pass->report());
              report_redaction();
              for (const auto& warnings : {treatment.warnings(), warnings_of(pass->report())}) {
                for (const std::string& warning : warnings)
                  warn(fmt::format("{}: {}", visible(item.input_name), warning));
              }
            }};
  }

  PolicyOptions policy_{true};
  SelectionOptions selection_;
  Batch batch_{Batch::Writes::recordings};
};

const bool registered = register_command<Scrub>({
    .name = "scrub",
    .position = 100,
    .summary = "Write a copy of a recording without its secrets and without the events that you name",
    .usage = {"[OPTION...] IN [OUT]", "[OPTION...] IN... --output-dir DIR"},
    .description = "The copy holds only the events that pass the filters and the constants that those reach. It goes "
                   "to OUT, or to "
                   "IN-scrubbed.jfr beside the input; - is standard input or output. The input is never changed.\n\n"
                   "An exclusion that matches nothing and looks like a typo is an error, and nothing is written.",
    .examples = {"jfr-tool scrub app.jfr", "jfr-tool scrub --policy strict app.jfr for-vendor.jfr.zst",
                 "jfr-tool scrub --policy none --exclude-events InitialEnvironmentVariable app.jfr",
                 "jfr-tool scrub --include-categories GC --exclude-threads 'batch-*' app.jfr"},
});

}  // namespace
}  // namespace jfr::app
