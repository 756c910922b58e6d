#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <vector>

namespace jfr {

// Calls `body` for 0 to `count` - 1 on the pipeline's threads. While it waits, the caller takes no other work.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

// Runs on any thread, and returns what is left to do in order.
using OrderedWork = std::function<std::function<void()>()>;

// For work that is not on chunks. Calls `next` in order until it returns null, with a few pieces of work for each
// thread in flight. The first error in that order is thrown. `threads` is as for a pipeline.
void parallel_in_order(std::size_t threads, const std::function<OrderedWork()>& next);

template <class Item, class Less>
void parallel_stable_sort(std::vector<Item>& items, Less less) {
  const std::array bounds{items.begin(), items.begin() + items.size() / 2, items.end()};
  parallel_for(2, [&](std::size_t half) { std::stable_sort(bounds[half], bounds[half + 1], less); });
  std::inplace_merge(bounds[0], bounds[1], bounds[2], less);
}

// The cores that this process may use, or its container's quota if that is less.
std::size_t default_thread_count();

// How many threads the running pipeline has; outside one, the default.
std::size_t thread_count();

}  // namespace jfr
