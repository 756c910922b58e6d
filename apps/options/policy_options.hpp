#pragma once

#include <functional>
#include <string>

#include "apps/batch/batch.hpp"
#include "apps/cli/flags.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::app {

// The flags that say what is redacted.
class PolicyOptions {
 public:
  // scrub redacts unless told otherwise; the other commands only when told.
  explicit PolicyOptions(bool /*redacts_by_default*/) {}

  void declare(Flags& flags) {
    flags.section("Redaction");
    flags.add_choice("--policy", {"none"}, policy_, "What to redact");
  }

  // Returns what to tell the user once the recording is done.
  std::function<void()> add_to(Treatment& /*treatment*/, const Batch::Item& /*item*/) {
    return [] {};
  }

 private:
  std::string policy_ = "none";
};

}  // namespace jfr::app
