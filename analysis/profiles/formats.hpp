#pragma once

#include <functional>

#include "analysis/profiles/profile.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::profiles {

struct GraphShape {
  bool by_thread = false;  // Each stack hangs from its thread.
  bool reverse = false;    // The innermost frames are the roots.
  bool lines = false;
};

// `outer;inner weight` on a line for each stack.
void write_collapsed(const Profile& profile, const GraphShape& shape, Output& output);
// The protocol buffer, not compressed.
void write_pprof(const Profile& profile, const GraphShape& shape, Output& output);
// A page that needs nothing else, on which the shape can be changed.
void write_flame_graph(const Profile& profile, const GraphShape& shape, Output& output);

// One side of a comparison. Its amounts are divided by `seconds`, unless that is 0.
struct GraphSide {
  const Profile& profile;
  double seconds = 0;
};
// The two share a table. A box is coloured if its change is more than `deviations` of the sampling noise.
void write_differential_flame_graph(const GraphSide& before, const GraphSide& after, double deviations, Output& output);

// Writes what `render` appends for each entry, in order. Blocks of entries are rendered while earlier ones are written.
using RenderEntry =
    std::function<void(Buffer& out, const Profile::Entry& entry, std::span<const std::uint32_t> frames)>;
void write_entries(const Profile& profile, bool innermost_first, Output& output, const RenderEntry& render);

}  // namespace jfr::profiles
