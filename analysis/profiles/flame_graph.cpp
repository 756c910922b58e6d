#include <array>
#include <queue>

#include "analysis/profiles/flame_graph_page.hpp"
#include "analysis/profiles/profile.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

// More than this makes a page slow to open, and the boxes past it are far thinner than a pixel.
constexpr std::size_t max_boxes = 500'000;

struct Box {
  std::uint32_t parent;
  std::uint32_t name;  // Its place in the alphabet.
  std::uint64_t amount;
  std::uint32_t depth;
  std::span<const Profile::Stack*> stacks;  // That pass through it.
};

// Merges the stacks into a tree from the root, the widest boxes first. A box's children are next to each other.
class Tree {
 public:
  explicit Tree(const Profile& profile) : name_of_frame_(profile.frames.size()) {
    for (const std::string& function : profile.functions) names.emplace_back(function);
    std::sort(names.begin(), names.end());
    for (std::size_t frame = 0; frame < profile.frames.size(); ++frame) {
      const std::string& function = profile.functions[profile.frames[frame].function];
      name_of_frame_[frame] = std::lower_bound(names.begin(), names.end(), function) - names.begin();
    }
    Weight total;
    for (const Profile::Stack& stack : profile.stacks) {
      stacks_.push_back(&stack);
      total += stack.weight;
    }
    add({0, 0, total.amount, 0, stacks_});
    while (!unopened_.empty() && boxes.size() < max_boxes) {
      const std::uint32_t widest = unopened_.top().second;
      unopened_.pop();
      open(widest);
    }
  }

  bool is_whole() const { return unopened_.empty(); }

  std::vector<std::string_view> names;
  std::vector<Box> boxes;

 private:
  void add(const Box& box) {
    const auto goes_on = [&](const Profile::Stack* stack) { return stack->frames.size() > box.depth; };
    if (std::any_of(box.stacks.begin(), box.stacks.end(), goes_on)) unopened_.emplace(box.amount, boxes.size());
    boxes.push_back(box);
  }

  void open(std::uint32_t index) {
    const Box parent = boxes[index];
    std::vector<std::pair<std::uint32_t, const Profile::Stack*>> next;
    for (const Profile::Stack* stack : parent.stacks) {
      if (stack->frames.size() > parent.depth)
        next.emplace_back(name_of_frame_[stack->frames.rbegin()[parent.depth]], stack);
    }
    if (!std::is_sorted(next.begin(), next.end())) std::sort(next.begin(), next.end());
    for (std::size_t begin = 0, end = 0; begin < next.size(); begin = end) {
      Weight weight;
      for (; end < next.size() && next[end].first == next[begin].first; ++end) {
        parent.stacks[end] = next[end].second;
        weight += next[end].second->weight;
      }
      add({index, next[begin].first, weight.amount, parent.depth + 1, parent.stacks.subspan(begin, end - begin)});
    }
  }

  std::vector<std::uint32_t> name_of_frame_;
  std::vector<const Profile::Stack*> stacks_;
  std::priority_queue<std::pair<std::uint64_t, std::uint32_t>> unopened_;
};

// Without a `<`, no text can end the element that holds it.
void put_script_string(Buffer& out, std::string_view text) {
  Buffer json;
  put_json_string(json, text);
  for (const char byte : json.text()) byte == '<' ? out.append("\\u003c") : out.push_back(byte);
}

}  // namespace

void write_flame_graph(const Profile& profile, Output& output) {
  constexpr std::array kinds{"cpu", "wall", "alloc", "lock"};
  const Tree tree(profile);
  Buffer page;
  page.append(flame_graph_page_before_data);
  page.append(R"({"kind":")");
  page.append(kinds[static_cast<std::size_t>(profile.kind)]);
  page.append(tree.is_whole() ? R"(","whole":true,"names":[)" : R"(","whole":false,"names":[)");
  for (const std::string_view& name : tree.names) {
    if (&name != tree.names.data()) page.push_back(',');
    put_script_string(page, name);
  }
  page.append("],\n\"boxes\":[");
  for (const Box& box : tree.boxes) {
    const std::uint64_t index = &box - tree.boxes.data();
    for (const std::uint64_t number : {index - box.parent, std::uint64_t{box.name}, box.amount}) {
      put_decimal(page, number);
      page.push_back(',');
    }
  }
  page.truncate(page.size() - 1);
  page.append("]}");
  page.append(flame_graph_page_after_data);
  output.write(page.bytes());
}

}  // namespace jfr
