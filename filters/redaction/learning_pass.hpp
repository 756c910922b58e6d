#pragma once

#include <memory>

#include "libjfr/pipeline/pass.hpp"

namespace jfr::filters {

class Redaction;

// Reads every event and constant of a recording, dropped ones too, and tells `redaction` which values to seek
// everywhere. It also checks the names in rules, so that a mistake stops the run before anything is written.
std::shared_ptr<Pass> learning_pass(std::shared_ptr<Redaction> redaction);

}  // namespace jfr::filters
