#include "analysis/profiles/stack_blocks.hpp"

#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr {

void write_stacks(const Profile& profile, Output& output,
                  const std::function<void(Buffer& out, const Profile::Stack& stack)>& render) {
  constexpr std::size_t frames_per_block = 1 << 15;
  std::vector<Buffer> rendering(2 * thread_count());
  std::vector<Buffer> writing(rendering.size());
  std::span<const Profile::Stack> rest = profile.stacks;
  do {
    std::swap(rendering, writing);
    std::vector<std::span<const Profile::Stack>> blocks;
    while (blocks.size() < rendering.size()) {
      std::size_t count = 0;
      for (std::size_t frames = 0; count < rest.size() && frames < frames_per_block;)
        frames += rest[count++].frames.size();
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
      for (const Profile::Stack& stack : blocks[index - 1]) render(text, stack);
      rendering[index - 1] = std::move(text);
    });
  } while (!rendering.front().empty());
}

}  // namespace jfr
