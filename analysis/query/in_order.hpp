#pragma once

#include <functional>

#include "analysis/query/recordings.hpp"

namespace jfr::query {

// Shows `step` each chunk in order, without looking at events, until there has been `enough`. `last` is as in Reading.
void read_chunks(
    Recordings& recordings, bool last, const std::function<void(const Chunk&)>& step,
    const std::function<bool()>& enough = [] { return false; });

}  // namespace jfr::query
