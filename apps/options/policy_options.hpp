#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "apps/batch/batch.hpp"
#include "apps/cli/flags.hpp"
#include "filters/redaction/redactor.hpp"

namespace jfr::app {

// The flags that say what is redacted.
class PolicyOptions {
 public:
  // scrub and audit redact unless told otherwise; the other commands only when told.
  explicit PolicyOptions(bool redacts_by_default) : default_policy_(redacts_by_default ? "secrets" : "none") {}

  void declare(Flags& flags);

  // Returns what to tell the user once the recording is done.
  std::function<void()> add_to(Treatment& treatment, const Batch::Item& item);

  const std::string& policy_name() const { return policy_.empty() ? default_policy_ : policy_; }
  bool redacts() const {
    return policy_name() != "none" ||
           rule_files_.size() + paths_.size() + secret_lists_.size() + hidden_code_.size() > 0;
  }
  // The first call reads the files that the flags name, and its arguments hold for the later ones. From then on, no
  // message shows a listed value.
  const filters::Redactor& redactor(filters::Redactor::Path path = filters::Redactor::Path::sifted,
                                    std::shared_ptr<filters::PseudonymLog> log = nullptr);
  // Those that the flags name.
  std::vector<std::string> files() const;

  // Tells the user what was redacted, or with `dry_run` what would be.
  void show(const filters::RedactionReport& redactions, const Batch::Item& item, bool dry_run = false) const;
  void warn_of_gaps(const filters::RedactionReport& redactions, const Batch::Item& item) const;
  // After the last recording.
  void show_unmatched_lines() const;

 private:
  std::string default_policy_;
  std::string policy_;  // Empty unless the user chose one.
  std::vector<std::string> rule_files_;
  std::vector<std::string> paths_;
  std::vector<std::string> secret_lists_;
  std::vector<std::string> removed_rules_;
  std::vector<std::string> kept_code_;
  std::vector<std::string> hidden_code_;
  std::optional<std::string> key_file_;
  std::optional<filters::Redactor> redactor_;
};

}  // namespace jfr::app
