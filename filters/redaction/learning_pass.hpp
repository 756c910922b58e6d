#pragma once

#include <functional>
#include <memory>

#include "libjfr/pipeline/pass.hpp"

namespace jfr::filters {

class Redaction;
struct Notes;

// Reads every event and constant of a recording, dropped ones too, and tells `redaction` which values to seek
// everywhere. It also checks the names in rules, so that a mistake stops the run before anything is written.
// With `take_notes`, that gets the notes instead, and its caller must call Redaction::know().
std::shared_ptr<Pass> learning_pass(std::shared_ptr<Redaction> redaction, std::function<void(Notes)> take_notes = {});

}  // namespace jfr::filters
