#include "apps/options/policy_options.hpp"

#include <fmt/core.h>

#include "apps/cli/messages.hpp"

namespace jfr::app {

void PolicyOptions::declare(Flags& flags) {
  flags.section("Redaction");
  flags.add_choice("--policy", {"secrets", "strict", "none"}, policy_,
                   fmt::format("Redact secrets, also names and addresses, or nothing (default: {})", policy_));
  flags.add_texts("--redact", "PATH", paths_, "Redact a field: TYPE[PREDICATE]/FIELD or cp/TYPE/FIELD");
  flags.add_texts("--rules", "FILE", rule_files_, "Extend the policy with a TOML rule file");
  flags.add_texts("--secrets-from", "FILE", secret_lists_, "Remove the value on each line everywhere, code included");
  flags.add_text("--key-file", "FILE", key_file_, "Derive pseudonyms from this key, so that they match across runs");
}

const filters::Redactor& PolicyOptions::redactor() {
  if (redactor_) return *redactor_;
  filters::Policy policy(policy_);
  for (const std::string& file : rule_files_) policy.add_rule_file(file);
  for (const std::string& path : paths_) policy.redact(path);
  for (const std::string& file : secret_lists_) policy.remove_listed(file);
  if (key_file_) policy.read_key(*key_file_);
  return redactor_.emplace(policy);
}

std::function<void()> PolicyOptions::add_to(Treatment& treatment, const Batch::Item& item) {
  if (!redacts()) return [] {};
  return [handle = redactor().add_to(treatment), name = item.input_name] { show_redactions(handle.report(), name); };
}

void show_redactions(const filters::RedactionReport& redactions, const std::string& input_name, bool dry_run) {
  if (redactions.replaced.empty())
    report("Nothing to redact.");
  else
    report((dry_run ? "Would redact:" : "Redacted:") + rows_as_text(redactions.replaced));
  if (!redactions.only_where_named.empty())
    report("Ordinary text, replaced only where it is named:" + rows_as_text(redactions.only_where_named));
  if (!redactions.remaining.empty())
    warn(fmt::format("{}: redacted values remain in other fields:{}", input_name, rows_as_text(redactions.remaining)));
  for (const std::string& warning : redactions.warnings) warn(fmt::format("{}: {}", input_name, warning));
}

}  // namespace jfr::app
