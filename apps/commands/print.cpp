#include "apps/options/input_warnings.hpp"
#include "apps/options/jdk_filter_options.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/selection_options.hpp"
#include "libjfr/export/print/print_pass.hpp"

namespace jfr::app {
namespace {

class Print : public Command {
  void declare(Flags& flags) override {
    jdk_filters_.declare(flags);
    flags.add_count("--stack-depth", options_.stack_depth, "Print at most this many frames of each stack (default: 5)");
    flags.add_switch("--json", json_, "Print one JSON document");
    flags.add_switch("--xml", xml_, "Print one XML document");
    flags.add_switch("--exact", options_.exact, "Do not round times and amounts");
    selection_.declare(flags);
    policy_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    using enum PrintOptions::Syntax;
    if ((json_ && xml_) || (options_.exact && (json_ || xml_))) {
      throw UsageError("only one of --json, --xml and --exact can be given");
    }
    options_.syntax = json_ ? json : xml_ ? xml : text;
    batch_.set_format(json_ ? ".json" : xml_ ? ".xml" : ".txt");
    return batch_.run(invocation, [this](const Batch::Item& item) { return plan(item); });
  }

  Batch::Work plan(const Batch::Item& item) {
    Treatment treatment;
    jdk_filters_.add_to(treatment);
    selection_.add_to(treatment, item);
    const auto report_redaction = policy_.add_to(treatment, item);
    const auto pass = std::make_shared<PrintPass>(treatment, item.open_output, options_);
    return {treatment.passes(pass), [=] {
              report_redaction();
              warn_about(item, treatment.warnings());
              warn_of_undeclared_events(item, pass->undeclared_events());
            }};
  }

  PrintOptions options_;
  bool json_ = false;
  bool xml_ = false;
  JdkFilterOptions jdk_filters_;
  SelectionOptions selection_;
  PolicyOptions policy_{false};
  Batch batch_{Batch::Writes::text};
};

const bool registered = register_command<Print>({
    .name = "print",
    .position = {Purpose::find, 6},
    .summary = "Print a recording's events, as the JDK's 'jfr print' does",
    .usage = {"[OPTION...] IN [OUT]", "[OPTION...] IN... --output-dir DIR"},
    .description = "Events come chunk by chunk, in the order of their end times. Nothing is redacted unless you give "
                   "--policy. For JSON that other programs read, 'convert' is faster and easier to load.",
    .examples = {"jfr-tool print --events CPULoad,GarbageCollection app.jfr",
                 "jfr-tool print --categories 'GC,Java*' --stack-depth 64 app.jfr",
                 "jfr-tool print --json --events 'jdk.Socket*' app.jfr"},
});

}  // namespace
}  // namespace jfr::app
