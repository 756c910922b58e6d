#include <fmt/core.h>

#include "apps/batch/batch.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/selection_options.hpp"
#include "libjfr/formats/json_lines.hpp"
#include "libjfr/formats/scalars.hpp"

namespace jfr::app {
namespace {

class Convert : public Command {
  void declare(Flags& flags) override {
    flags.add_choice("--shape", {"plain", "jdk"}, shape_,
                     "Values for jq and DuckDB (default), or as 'jfr print --json' has them");
    flags.add_list("--fields", json_.fields, "Write only these fields of each event");
    flags.add_count("--stack-depth", json_.stack_depth, "Write at most this many frames of each stack (default: all)");
    selection_.declare(flags);
    policy_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    json_.shape = shape_ == "jdk" ? JsonShape::jdk : JsonShape::plain;
    const auto format = std::make_shared<JsonFormat>(json_);
    return batch_.run(invocation, [&](const Batch::Item& item) { return plan(item, format); });
  }

  Batch::Work plan(const Batch::Item& item, const std::shared_ptr<JsonFormat>& format) {
    Treatment treatment;
    selection_.add_to(treatment, item);
    const auto report_redaction = policy_.add_to(treatment, item);
    const auto pass = std::make_shared<JsonLinesPass>(treatment, item.open_output, format);
    return {treatment.passes(pass), [=] {
              report_redaction();
              std::vector<std::string> warnings = treatment.warnings();
              for (const std::string& field : pass->missing_fields()) {
                warnings.push_back(fmt::format("--fields '{}' is no field of any selected event type", field));
              }
              if (const auto count = pass->undeclared_events(); count > 0) {
                warnings.push_back(fmt::format("skipped {} event(s) of undeclared types", count));
              }
              for (const std::string& warning : warnings)
                warn(fmt::format("{}: {}", visible(item.input_name), warning));
            }};
  }

  std::string shape_ = "plain";
  JsonOptions json_;
  SelectionOptions selection_;
  PolicyOptions policy_{false};
  Batch batch_{Batch::Writes::text};
};

const bool registered = register_command<Convert>({
    .name = "convert",
    .position = 210,
    .summary = "Write a recording's events as JSON lines",
    .usage = {"[OPTION...] IN [OUT]", "[OPTION...] IN... --output-dir DIR"},
    .description =
        R"(Each event is one line, {"type":…,"values":{…}}, in file order. The output goes to OUT, or to standard output.)",
    .examples = {"jfr-tool convert --include-events jdk.CPULoad app.jfr | jq .values.machineTotal",
                 "jfr-tool convert --stack-depth 5 app.jfr events.jsonl.zst"},
});

}  // namespace
}  // namespace jfr::app
