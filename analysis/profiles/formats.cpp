#include "analysis/profiles/formats.hpp"

#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::profiles {

void write_entries(const Profile& profile, bool innermost_first, Output& output, const RenderEntry& render) {
  constexpr std::size_t frames_per_block = 1 << 15;
  std::vector<Buffer> rendering(2 * thread_count());
  std::vector<Buffer> writing(rendering.size());
  std::span<const Profile::Entry> rest = profile.entries;
  do {
    std::swap(rendering, writing);
    std::vector<std::span<const Profile::Entry>> blocks;
    while (blocks.size() < rendering.size()) {
      std::size_t count = 0;
      for (std::size_t frames = 0; count < rest.size() && frames < frames_per_block;)
        frames += profile.table->stack(rest[count++].place.stack).size();
      blocks.push_back(rest.first(count));
      rest = rest.subspan(count);
    }
    parallel_for(1 + blocks.size(), [&](std::size_t index) {
      if (index == 0) {
        for (const Buffer& text : writing) {
          if (!text.empty()) output.write(text.bytes());
        }
        return;
      }
      Buffer text = std::move(rendering[index - 1]);  // Neighbours in the vector share a cache line.
      text.clear();
      std::vector<std::uint32_t> frames;
      for (const Profile::Entry& entry : blocks[index - 1]) {
        profile.frames_of(entry.place, frames);
        if (!innermost_first) std::ranges::reverse(frames);
        render(text, entry, frames);
      }
      rendering[index - 1] = std::move(text);
    });
  } while (!rendering.front().empty());
}

}  // namespace jfr::profiles
