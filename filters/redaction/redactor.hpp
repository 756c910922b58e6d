#pragma once

#include <functional>
#include <memory>

#include "filters/redaction/report.hpp"
#include "jfr/filters/policy.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::filters {

struct CompiledPolicy;
struct Notes;
class PseudonymLog;
class Redaction;

// One recording's share of a redactor's work.
class RedactionHandle {
 public:
  RedactionHandle() = default;
  explicit RedactionHandle(std::shared_ptr<Redaction> redaction) : redaction_(std::move(redaction)) {}

  // After the last pass.
  RedactionReport report() const;

  // Null under a policy that does nothing.
  const std::shared_ptr<Redaction>& redaction() const { return redaction_; }

 private:
  std::shared_ptr<Redaction> redaction_;
};

// A policy compiled for one run. Its recordings share the pseudonym key, and nothing that is learned.
class Redactor {
 public:
  enum class Path : std::uint8_t {
    sifted,
    plain,  // Every detector reads every text. The result is the same, and `audit` counts on nothing else.
  };

  // Throws for a mistake in a rule. With a `log`, notes there what each pseudonym stands for.
  explicit Redactor(const Policy& policy, Path path = Path::sifted, std::shared_ptr<PseudonymLog> log = nullptr);

  const CompiledPolicy& policy() const { return *policy_; }
  bool seals() const;
  // A message with masks in the place of listed values.
  std::string without_listed(std::string_view message) const;
  // The file and line of each listed value that no text has held so far.
  std::vector<std::string> unmatched_lines() const;

  // Adds the pass that learns, the editor that redacts and verifies, and the events to drop.
  // `take_notes` is as for learning_pass().
  RedactionHandle add_to(Treatment& treatment, const std::function<void(Notes)>& take_notes = {}) const;
  // So that a copy of the pseudonym key goes as a listed value does.
  void add_key_to(Notes& notes) const;

  // For audits, which need one even under a policy that does nothing.
  std::shared_ptr<Redaction> begin_recording() const;

 private:
  std::shared_ptr<const CompiledPolicy> policy_;
  std::vector<std::string> value_origins_;
  std::string key_;
  bool empty_;
};

}  // namespace jfr::filters
