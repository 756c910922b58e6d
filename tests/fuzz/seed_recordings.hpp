#pragma once

#include <string>

// Small recordings that use much of each format.
namespace jfr::fuzz {

std::string modern_recording();
std::string legacy_recording();

}  // namespace jfr::fuzz
