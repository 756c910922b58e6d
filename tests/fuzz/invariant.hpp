#pragma once

#include <string>

#include "jfr/bytes.hpp"
#include "libjfr/pipeline/pass.hpp"
#include "libjfr/writing/treatment.hpp"

// In all of these, a jfr::Error is a fair answer to bad input. Anything else that is thrown is a finding.
namespace jfr::fuzz {

// A random pseudonym key would make a finding hard to repeat.
inline constexpr const char* fixed_key = "the same in every run";

// Runs the passes over a recording, and tells whether they accepted it.
bool accepted(Bytes recording, std::vector<std::shared_ptr<Pass>> passes, bool salvage = false);

// Whatever scrub accepts, it must read back: every chunk decodes, and a second scrub keeps every event.
void check_scrub(Bytes recording, const Treatment& treatment, bool salvage = false);

// Takes a recording through summary, convert, and scrub with and without salvage and redaction.
void check_recording(Bytes recording);

}  // namespace jfr::fuzz
