#pragma once

#include <functional>

#include "libjfr/encoding/buffer.hpp"
#include "libjfr/formats/profiles/profile.hpp"

namespace jfr {

// Writes what `render` appends for each stack, in order. Blocks of stacks are rendered while earlier ones are written.
void write_stacks(const Profile& profile, Output& output,
                  const std::function<void(Buffer& out, const Profile::Stack& stack)>& render);

}  // namespace jfr
