#include "filters/redaction/audit.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "apps/batch/file_list.hpp"
#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/report_file.hpp"
#include "apps/ticket/bundle_audit.hpp"
#include "apps/ticket/text_hint.hpp"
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
    declare_input_flags(flags, input_options_);
    declare_file_lists(flags, lists_);
  }

  int run(const Invocation& invocation) override {
    // A reader that stops early, as `head` does, ends other commands quietly. This one has then not read everything.
    try {
      return pointing_to_bundle(invocation.words, [&] { return audit(invocation); });
    } catch (const OutputClosed&) {
      return found_ ? exit_found : exit_error;
    }
  }

  int audit(const Invocation& invocation) {
    quiet_ = invocation.quiet;
    report_file_.check(policy_);
    policy_.redactor(filters::Redactor::Path::plain);
    std::vector<std::string> names = invocation.words;
    add_listed_names(names, lists_);
    std::vector<std::string> with_recordings;
    for (const std::string& name : names) {
      const std::optional<Manifest> bundle = Manifest::of(name);
      if (!bundle || audit_bundle(name, *bundle, invocation)) with_recordings.push_back(name);
    }
    const bool has_failed = !with_recordings.empty() && !audit_recordings(with_recordings, invocation);
    if (!skipped_.empty()) {
      warn(fmt::format("not clean: {} skipped file(s) cannot be inspected; remove them, or name only the recordings",
                       skipped_.size()));
      found_ = true;
    }
    report_file_.write(policy_, report_options_, {{"skipped", skipped_}});
    return has_failed ? exit_error : found_ ? exit_found : exit_success;
  }

  // Returns whether it also has recordings.
  bool audit_bundle(const std::string& name, const Manifest& bundle, const Invocation& invocation) {
    const BundleAudit audit(bundle, policy_.redactor(), invocation.pipeline.threads);
    if (struct stat status{}; ::stat(name.c_str(), &status) == 0) {
      report_options_.permissions.restrict_to(permissions_of(status));
      report_options_.inputs.push_back(identity_of(status));
    }
    for (const auto& [text, result] : audit.texts) {
      handled_.insert(text);
      conclude(result, text);
    }
    for (const std::string& other : audit.unchecked) {
      handled_.insert(other);
      warn(Discovery::Skip{skipped_.emplace_back(other), "not what the bundle's checksums list"}.text());
    }
    return audit.has_recordings;
  }

  // Returns whether all could be read.
  bool audit_recordings(const std::vector<std::string>& names, const Invocation& invocation) {
    Runner runner(names, input_options_, invocation, {}, warn, handled_);
    const Discovery& found = runner.found();
    try {
      runner.run({.plan = [&](std::size_t index, const std::shared_ptr<Input>& input) {
        return plan({.input_name = found.recordings[index].name, .one_of_many = runner.many(), .input = input});
      }});
    } catch (const OutputClosed&) {
      if (runner.failures() == 0) throw;
    }
    report_options_.permissions.restrict_to(found.permissions);
    report_options_.inputs.insert(report_options_.inputs.end(), found.files.begin(), found.files.end());
    for (const Discovery::Skip& skip : found.skipped) skipped_.push_back(skip.name);
    if (runner.failures() > 0) complain(fmt::format("{} of {} recordings failed", runner.failures(), runner.size()));
    return runner.failures() == 0;
  }

  Batch::Work plan(const Batch::Item& item) {
    const filters::Audit audit(policy_.redactor());
    std::vector<std::shared_ptr<Pass>> passes = audit.passes();
    std::shared_ptr<filters::RemainingTexts> texts;
    if (strings_) passes.push_back(texts = audit.remaining_texts());
    return {passes, [=, this] {
              found_ |= !audit.result().clean();
              if (texts) print_texts(*texts, policy_.redactor().without_listed(item.input_name), item.one_of_many);
              filters::Audit::Result result = audit.result();
              if (!item.input->notes().empty())
                result.uninspected.emplace_back("parts of the input that were not read");
              conclude(result, item.input_name);
              policy_.warn_of_gaps(result.report, item);
            }};
  }

  void conclude(const filters::Audit::Result& result, const std::string& name) {
    found_ |= !result.clean();
    report_file_.add(name, result.report, {{"clean", result.clean()}, {"uninspected", result.uninspected}});
    const std::string verdict = verdict_as_text(result, policy_.redactor().without_listed(name), policy_.policy_name());
    if (strings_ || report_file_.is("-"))
      report(verdict);
    else if (!quiet_)
      print(verdict + '\n');
  }

  bool strings_ = false;
  bool quiet_ = false;
  bool found_ = false;
  ReportFile report_file_;
  PolicyOptions policy_{true};
  InputOptions input_options_;
  std::vector<std::string> lists_;
  std::set<std::string> handled_;  // The files of bundles that are no recordings.
  std::vector<std::string> skipped_;
  OutputOptions report_options_;
};

const bool registered = register_command<AuditCommand>({
    .name = "audit",
    .position = {Purpose::share, 4},
    .summary = "Check that a recording holds nothing that a policy would redact",
    .usage = {"[OPTION...] IN..."},
    .description =
        "Applies every rule of the policy to every string in the file, with no shortcut, also to constants that no "
        "event uses and to stale "
        "metadata. The exit status is 1 if the policy would change one, or if there are bytes that cannot be "
        "inspected, such as other files in a folder or zip archive. It is 0 for anything that scrub or bundle wrote "
        "under the "
        "same policy and rules; of a bundle, it also reads the text files that the checksums list.\n\n"
        "Give it the --policy that scrub had: by default it looks for secrets, not for names and addresses.",
    .examples = {"jfr-tool audit app-scrubbed.jfr && upload app-scrubbed.jfr",
                 "jfr-tool audit --policy strict --strings app.jfr | less"},
});

}  // namespace
}  // namespace jfr::app
