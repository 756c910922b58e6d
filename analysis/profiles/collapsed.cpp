#include "analysis/profiles/stack_blocks.hpp"
#include "jfr/limits.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {

void write_collapsed(const Profile& profile, Output& output) {
  // The format has no escapes, so a name gives up its semicolons.
  std::vector<std::string> names;
  names.reserve(profile.frames.size());
  for (const Profile::Frame& frame : profile.frames) {
    std::string& name = names.emplace_back(visible(profile.functions[frame.function]));
    std::replace(name.begin(), name.end(), ';', ':');
    name += ';';
  }
  write_stacks(profile, output, [&](Buffer& out, const Profile::Stack& stack) {
    for (std::size_t depth = stack.frames.size(); depth-- > 0;) {
      out.append(names[stack.frames[depth]]);
      if (out.size() > limits::rendered_bytes) throw Error("stacks expand beyond the limit of 512 MiB of text at once");
    }
    out.data()[out.size() - 1] = ' ';
    put_decimal(out, stack.weight.amount);
    out.push_back('\n');
  });
}

}  // namespace jfr
