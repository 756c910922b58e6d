#pragma once

#include <cstddef>
#include <functional>

namespace jfr {

// Calls `body` for 0 to `count` - 1 on the pipeline's threads. While it waits, the caller takes no other work.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

// How many threads the running pipeline has; outside one, how many cores there are.
std::size_t thread_count();

}  // namespace jfr
