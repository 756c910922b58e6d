#include "filters/redaction/audit.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "apps/cli/messages.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/report_file.hpp"
#include "filters/redaction/remaining_texts.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

std::string verdict_as_text(const filters::Audit::Result& result, const std::string& name, const std::string& policy) {
  if (result.clean()) return fmt::format("{}: clean under the policy '{}'", visible(name), policy);
  std::string text = fmt::format("{}: not clean under the policy '{}'", visible(name), policy);
  text += rows_as_text(result.report.replaced);
  for (const std::string& note : result.uninspected) text += "\n  cannot inspect: " + visible(note);
  return text;
}

void print_texts(const filters::RemainingTexts& texts, const std::string& name, bool one_of_many) {
  Buffer lines;
  if (one_of_many) lines.append(fmt::format("==> {} <==\n", visible(name)));
  for (const std::string_view text : texts.sorted()) {
    put_visible(lines, text);
    lines.push_back('\n');
    if (lines.size() >= 1 << 20) print(std::exchange(lines, {}).text());
  }
  print(lines.text());
}

class AuditCommand : public Command {
  void declare(Flags& flags) override {
    flags.add_switch("--strings", strings_, "List the distinct texts that would remain after scrubbing, except code");
    report_file_.declare(flags);
    policy_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    // A reader that stops early, as `head` does, ends other commands quietly. This one has then not read everything.
    try {
      return audit(invocation);
    } catch (const OutputClosed&) {
      return found_ ? exit_found : exit_error;
    }
  }

  int audit(const Invocation& invocation) {
    quiet_ = invocation.quiet;
    report_file_.check(policy_);
    batch_.warn_of_skipped();
    const filters::Redactor& redactor = policy_.redactor(filters::Redactor::Path::plain);
    const int status = batch_.run(invocation, [&](const Batch::Item& item) { return plan(item, redactor); });
    if (const std::size_t count = batch_.skipped().size(); count > 0) {
      warn(fmt::format("not clean: {} skipped file(s) cannot be inspected; remove them, or name only the recordings",
                       count));
      found_ = true;
    }
    report_file_.write(policy_, batch_.shared_output_options(), {{"skipped", batch_.skipped()}});
    return status == exit_success && found_ ? exit_found : status;
  }

  Batch::Work plan(const Batch::Item& item, const filters::Redactor& redactor) {
    const filters::Audit audit(redactor);
    std::vector<std::shared_ptr<Pass>> passes = audit.passes();
    std::shared_ptr<filters::RemainingTexts> texts;
    if (strings_) passes.push_back(texts = audit.remaining_texts());
    return {passes, [=, this] {
              found_ |= !audit.result().clean();
              if (texts) print_texts(*texts, policy_.redactor().without_listed(item.input_name), item.one_of_many);
              conclude(audit.result(), item);
            }};
  }

  void conclude(filters::Audit::Result result, const Batch::Item& item) {
    if (!item.input->notes().empty()) result.uninspected.emplace_back("parts of the input that were not read");
    found_ |= !result.clean();
    report_file_.add(item.input_name, result.report, {{"clean", result.clean()}, {"uninspected", result.uninspected}});
    const std::string verdict =
        verdict_as_text(result, policy_.redactor().without_listed(item.input_name), policy_.policy_name());
    if (strings_ || report_file_.is("-"))
      report(verdict);
    else if (!quiet_)
      print(verdict + '\n');
    policy_.warn_of_gaps(result.report, item);
  }

  bool strings_ = false;
  bool quiet_ = false;
  bool found_ = false;
  ReportFile report_file_;
  PolicyOptions policy_{true};
  Batch batch_{Batch::Writes::nothing};
};

const bool registered = register_command<AuditCommand>({
    .name = "audit",
    .position = 110,
    .summary = "Check that a recording holds nothing that a policy would redact",
    .usage = {"[OPTION...] IN..."},
    .description =
        "Applies every rule of the policy to every string in the file, with no shortcut, also to constants that no "
        "event uses and to stale "
        "metadata. The exit status is 1 if the policy would change one, or if there are bytes that cannot be "
        "inspected, such as other files in a folder or zip archive. It is 0 for anything that scrub wrote under the "
        "same policy and rules.\n\n"
        "Give it the --policy that scrub had: by default it looks for secrets, not for names and addresses.",
    .examples = {"jfr-tool audit app-scrubbed.jfr && upload app-scrubbed.jfr",
                 "jfr-tool audit --policy strict --strings app.jfr | less"},
});

}  // namespace
}  // namespace jfr::app
