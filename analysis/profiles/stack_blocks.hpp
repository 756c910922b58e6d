#pragma once

#include <functional>

#include "analysis/profiles/profile.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// Writes what `render` appends for each stack, in order. Blocks of stacks are rendered while earlier ones are written.
void write_stacks(const Profile& profile, Output& output,
                  const std::function<void(Buffer& out, const Profile::Stack& stack)>& render);

}  // namespace jfr
