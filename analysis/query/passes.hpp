#pragma once

// The readings that queries make of their recordings.

#include <deque>
#include <exception>
#include <functional>

#include "analysis/profiles/profiler.hpp"
#include "analysis/query/inventory.hpp"
#include "analysis/query/outlet.hpp"
#include "analysis/query/recordings.hpp"
#include "analysis/query/routing.hpp"
#include "libjfr/export/text_pass.hpp"

namespace jfr::query {

// Shows `step` each chunk in order, redacted if its recording is, until there has been `enough`. `last` is as in
// Reading.
void read_chunks(
    Recordings& recordings, bool last, const std::function<void(const Chunk&, const Origin&)>& step,
    const std::function<bool()>& enough = [] { return false; });

// Reads metadata until every name that the routing needs has been found, or with `to_the_end` all of it. Throws
// QueryError if one is not. The outlet learns the shapes of the rows.
void survey(Recordings& recordings, Routing& routing, Outlet& outlet, bool to_the_end);

// For a routing that collects nothing.
void stream(Recordings& recordings, Routing& routing, const Reach& reach, Outlet& outlet, EventOrder order);

// What one query wants from a reading: the rows of an inventory, a profile, or what the first operation that collects
// makes of events or constants.
struct Harvest {
  Harvest(const jfrpath::Selector& selector, bool whole_arrays, Operations operations, const Reach& reach,
          bool several_recordings);

  const jfrpath::NameCheck& names() { return inventory ? inventory->names() : routing.names(); }

  Routing routing;
  const Reach& reach;
  std::unique_ptr<Inventory> inventory;
  std::unique_ptr<Collector> collected;
  std::shared_ptr<const profiles::Profile> profile;
  Outlet* outlet = nullptr;  // If there is one, it learns the shapes of the final rows.
  std::exception_ptr mistake;
};

// One reading for all, which `profiler` shares if it is not null. A harvest whose query is mistaken gets that mistake,
// unless it is the only one: then it throws.
void reap(Recordings& recordings, std::span<Harvest* const> harvests, profiles::Profiler* profiler, bool last);

}  // namespace jfr::query
