#include "apps/options/policy_options.hpp"

#include <fmt/core.h>

#include "apps/options/input_warnings.hpp"

namespace jfr::app {

void PolicyOptions::declare(Flags& flags) {
  flags.section("Redaction");
  flags.add_choice("--policy", {"secrets", "strict", "none"}, policy_,
                   fmt::format("Redact secrets, also names and addresses, or nothing (default: {})", default_policy_));
  flags.add_texts("--redact", "PATH", paths_, "Redact a field: TYPE[PREDICATE]/FIELD or cp/TYPE/FIELD");
  flags.add_texts("--rules", "FILE", rule_files_, "Extend the policy with a TOML rule file");
  flags.add_texts("--secrets-from", "FILE", secret_lists_, "Remove the value on each line everywhere, code included");
  flags.add_text("--key-file", "FILE", key_file_, "Derive pseudonyms from this key, so that they match across runs");
}

const filters::Redactor& PolicyOptions::redactor() {
  if (redactor_) return *redactor_;
  filters::Policy policy(policy_name());
  for (const std::string& file : rule_files_) policy.add_rule_file(file);
  for (const std::string& path : paths_) policy.redact(path);
  for (const std::string& file : secret_lists_) policy.remove_listed(file);
  if (key_file_) policy.read_key(*key_file_);
  return redactor_.emplace(policy);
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

void PolicyOptions::warn_of_gaps(const filters::RedactionReport& redactions, const Batch::Item& item) const {
  warn_about(item, redactions.warnings);
  if (redacts() && item.input->lost_chunks()) {
    warn_about(item, {"redaction could learn nothing from the lost chunks, so it misses any secret that only they "
                      "would have revealed"});
  }
}

}  // namespace jfr::app
