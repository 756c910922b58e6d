#include "apps/options/policy_options.hpp"

#include <fmt/format.h>

#include "apps/options/input_warnings.hpp"

namespace jfr::app {

void PolicyOptions::declare(Flags& flags) {
  flags.section("Redaction");
  flags.add_choice(
      "--policy", {"secrets", "strict", "sealed", "none"}, policy_,
      fmt::format("Redact secrets, also who and where, all but a list, or nothing (default: {})", default_policy_));
  flags.add_list("--without", removed_rules_, "Switch off the built-in rules with these ids");
  flags.add_list("--hide-code", hidden_code_, "Rename the code of these packages, such as 'com.acme.*'").value_name =
      "GLOB";
  flags.add_list("--keep-code", kept_code_, "Under 'sealed', keep the code of these packages too").value_name = "GLOB";
  flags.add_texts("--redact", "PATH", paths_, "Redact a field: TYPE[PREDICATE]/FIELD or cp/TYPE/FIELD");
  flags.add_texts("--rules", "FILE", rule_files_, "Extend the policy with a TOML rule file");
  flags.add_texts("--secrets-from", "FILE", secret_lists_, "Remove the value on each line everywhere, code included");
  flags.add_text("--key-file", "FILE", key_file_, "Derive pseudonyms from this key, so that they match across runs");
}

const filters::Redactor& PolicyOptions::redactor(filters::Redactor::Path path,
                                                 std::shared_ptr<filters::PseudonymLog> log) {
  if (redactor_) return *redactor_;
  filters::Policy policy(policy_name());
  for (const std::string& file : rule_files_) policy.add_rule_file(file);
  for (const std::string& field : paths_) policy.redact(field);
  for (const std::string& id : removed_rules_) policy.without(id);
  for (const std::string& glob : kept_code_) policy.keep_code(glob);
  for (const std::string& glob : hidden_code_) policy.hide_code(glob);
  for (const std::string& file : secret_lists_) policy.remove_listed(file);
  if (key_file_) policy.read_key(*key_file_);
  redactor_.emplace(policy, path, std::move(log));
  if (!secret_lists_.empty())
    censor_messages([redactor = *redactor_](std::string_view text) { return redactor.without_listed(text); });
  return *redactor_;
}

std::vector<std::string> PolicyOptions::files() const {
  std::vector<std::string> files = rule_files_;
  files.insert(files.end(), secret_lists_.begin(), secret_lists_.end());
  if (key_file_) files.push_back(*key_file_);
  return files;
}

std::function<void()> PolicyOptions::add_to(Treatment& treatment, const Batch::Item& item) {
  if (redacts()) return [this, item, handle = redactor().add_to(treatment)] { show(handle.report(), item); };
  if (key_file_ && policy_.empty())
    throw UsageError("--key-file is for pseudonyms, but this command redacts only when told to; add --policy strict");
  if (removed_rules_.size() + kept_code_.size() > 0)
    throw UsageError(
        "--without and --keep-code change a policy, but this command redacts only when told to; add --policy");
  return [] {};
}

void PolicyOptions::show(const filters::RedactionReport& redactions, const Batch::Item& item, bool dry_run) const {
  if (!redacts()) return;
  if (redactions.replaced.empty())
    report(policy_name() == "none" ? "Nothing to redact under the policy 'none': only your own rules were applied."
                                   : "Nothing to redact.");
  else
    report((dry_run ? "Would redact:" : "Redacted:") + rows_as_text(redactions.replaced));
  if (!redactions.only_where_named.empty())
    report("Ordinary text, replaced only where it is named:" + rows_as_text(redactions.only_where_named));
  if (!redactions.remaining.empty())
    warn_about(item, {"redacted values remain in other fields:" + rows_as_text(redactions.remaining)});
  warn_of_gaps(redactions, item);
}

void PolicyOptions::show_unmatched_lines() const {
  constexpr std::size_t most_shown = 20;
  std::vector<std::string> lines = redactor_->unmatched_lines();
  const std::size_t count = lines.size();
  if (count == 0) return;
  lines.resize(std::min(count, most_shown));
  report(fmt::format("Lines of --secrets-from that matched nothing: {}{}", fmt::join(lines, ", "),
                     count > most_shown ? fmt::format(" and {} more, which --report lists", count - most_shown) : ""));
}

void PolicyOptions::warn_of_gaps(const filters::RedactionReport& redactions, const Batch::Item& item) const {
  warn_about(item, redactions.warnings);
  if (redacts() && item.input->lost_chunks()) {
    warn_about(item, {"redaction read the lost bytes without their types, so it may miss a secret that only they "
                      "would have revealed"});
  }
}

}  // namespace jfr::app
