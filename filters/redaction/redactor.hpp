#pragma once

#include <memory>

#include "filters/redaction/report.hpp"
#include "jfr/filters/policy.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::filters {

struct CompiledPolicy;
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
  // Throws for a mistake in a rule.
  explicit Redactor(const Policy& policy);

  // Adds the pass that learns, the editor that redacts and verifies, and the events to drop.
  RedactionHandle add_to(Treatment& treatment) const;

  // For audits, which need one even under a policy that does nothing.
  std::shared_ptr<Redaction> begin_recording() const;

 private:
  std::shared_ptr<const CompiledPolicy> policy_;
  bool empty_;
};

}  // namespace jfr::filters
