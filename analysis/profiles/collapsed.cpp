#include "analysis/profiles/formats.hpp"
#include "jfr/limits.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::profiles {

void write_collapsed(const Profile& profile, const GraphShape& shape, Output& output) {
  // The format has no escapes, so a name gives up its semicolons.
  std::vector<std::string> names;
  names.reserve(profile.table->frames().size());
  for (const Frame& frame : profile.table->frames()) {
    std::string& name = names.emplace_back(visible(profile.table->names()[frame.name]));
    std::ranges::replace(name, ';', ':');
    if (frame.line > 0) name += ':' + std::to_string(frame.line);
    name += ';';
  }
  write_entries(profile, shape.reverse, output, [&](Buffer& out, const Profile::Entry& entry, auto frames) {
    if (shape.by_thread) {
      out.push_back('[');
      out.append(entry.place.thread == no_frame ? std::string_view("no thread;") : names[entry.place.thread]);
      out.data()[out.size() - 1] = ']';
      out.push_back(';');
    }
    for (const std::uint32_t frame : frames) {
      out.append(names[frame]);
      if (out.size() > limits::rendered_bytes) throw Error("stacks expand beyond the limit of 512 MiB of text at once");
    }
    out.data()[out.size() - 1] = ' ';
    put_decimal(out, entry.shown);
    out.push_back('\n');
  });
}

}  // namespace jfr::profiles
