// The page holds the stacks, and not a tree, so that it can arrange them by thread, by line and in reverse.
// flame_graph.html describes the data.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "analysis/profiles/formats.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::profiles {
namespace {

constexpr std::pair<std::string_view, std::string_view> pages[] = {
#include "pages.inc"
};

// More than this makes a page slow to open: the frames that are written, and those that they expand to.
constexpr std::size_t most_written = 1'500'000;
constexpr std::size_t most_expanded = 12'000'000;

// One place, on one side of a comparison.
struct Stack {
  std::span<const std::uint32_t> frames;  // Innermost first, in the table's numbers.
  std::uint32_t object_class = no_frame;
  std::uint32_t thread = no_frame;
  std::uint32_t side = 0;
  std::uint64_t amount = 0;
  double deviation = 0;
  std::uint32_t shared = 0;  // Outermost frames that the stack before it has too.

  std::size_t size() const { return frames.size() + (object_class == no_frame ? 0 : 1); }
  std::uint32_t from_root(std::size_t depth) const {
    return depth < frames.size() ? frames.rbegin()[depth] : object_class;
  }
};

std::uint32_t common_frames(const Stack& left, const Stack& right) {
  const auto different =
      std::mismatch(left.frames.rbegin(), left.frames.rend(), right.frames.rbegin(), right.frames.rend());
  return different.first - left.frames.rbegin();
}

// Without a `<`, no text can end the element that holds it.
void put_script_string(Buffer& out, std::string_view text) {
  Buffer json;
  put_json_string(json, text);
  for (const char byte : json.text()) byte == '<' ? out.append("\\u003c") : out.push_back(byte);
}

template <class Items, class Put>
void put_array(Buffer& out, std::string_view name, const Items& items, Put put) {
  out.append(fmt::format(",\n\"{}\":[", name));
  for (const auto& item : items) {
    put(item);
    out.push_back(',');
  }
  if (!std::empty(items)) out.truncate(out.size() - 1);
  out.push_back(']');
}

class Page {
 public:
  explicit Page(const StackTable& table)
      : table_(table), sorted_frames_(table.sorted_frames()), order_(sorted_frames_.size()) {
    for (std::uint32_t place = 0; place < sorted_frames_.size(); ++place) order_[sorted_frames_[place]] = place;
  }

  // In `amount`, or else in `shown`.
  void add(const Profile& profile, std::uint32_t side, bool exact) {
    for (const Profile::Entry& entry : profile.entries) {
      const std::uint64_t amount = exact ? entry.weight.amount : entry.shown;
      stacks_.push_back({table_.stack(entry.place.stack), entry.place.object_class, entry.place.thread, side, amount,
                         std::sqrt(entry.weight.squares)});
      totals_[side] += static_cast<double>(amount);
    }
  }

  // `settings` are members of a JSON object.
  void write(const std::string& settings, const std::vector<std::string>& origin, bool compares, Output& output) {
    sort();
    const bool is_whole = thin_out();
    const std::string_view page = pages[0].second;
    const std::string_view marker = "@DATA@";
    Buffer out;
    out.append(page.substr(0, page.find(marker)));
    out.append(fmt::format(R"({{{},"whole":{})", settings, is_whole));
    put_array(out, "origin", origin, [&](const std::string& line) { put_script_string(out, visible(line)); });
    put_stacks(out, put_frames(out), compares);
    out.push_back('}');
    out.append(page.substr(page.find(marker) + marker.size()));
    output.write(out.bytes());
  }

 private:
  std::int64_t order_of(std::uint32_t frame) const { return frame == no_frame ? -1 : std::int64_t{order_[frame]}; }

  void sort() {
    std::ranges::sort(stacks_, [&](const Stack& left, const Stack& right) {
      if (left.frames.data() != right.frames.data()) {
        const std::size_t depth = common_frames(left, right);
        const auto next = [&](const Stack& stack) {
          return depth < stack.frames.size() ? order_of(stack.from_root(depth)) : -1;
        };
        return next(left) < next(right);
      }
      const auto rest = [&](const Stack& stack) {
        return std::tuple(order_of(stack.object_class), order_of(stack.thread), stack.side);
      };
      return rest(left) < rest(right);
    });
  }

  // Returns whether they fit.
  static bool share_frames(std::vector<Stack>& stacks) {
    std::size_t written = 0;
    std::size_t expanded = 0;
    for (std::size_t index = 0; index < stacks.size(); ++index) {
      stacks[index].shared = index == 0 ? 0 : common_frames(stacks[index], stacks[index - 1]);
      written += stacks[index].size() - stacks[index].shared + 4;
      expanded += stacks[index].size();
    }
    return (written <= most_written && expanded <= most_expanded) || stacks.size() <= 4;
  }

  // Thin stacks hand their weight to a neighbour, which has most frames in common with them, until each has a step's
  // worth. That keeps the totals, and favours no frame. Returns whether all stay.
  bool thin_out() {
    if (share_frames(stacks_)) return true;
    for (double steps = 1 << 18;; steps /= 1.5) {
      std::vector<Stack> kept;
      std::array<double, 2> passed{};
      std::array<Stack, 2> owed{};
      std::array<std::size_t, 2> last{};
      for (const Stack& stack : stacks_) {
        const double step = totals_[stack.side] / std::max(steps, 1.0);
        const double before = std::exchange(passed[stack.side], passed[stack.side] + static_cast<double>(stack.amount));
        Stack& debt = owed[stack.side];
        debt.amount += stack.amount;
        debt.deviation = std::hypot(debt.deviation, stack.deviation);
        if (std::round(before / step) == std::round(passed[stack.side] / step)) continue;
        last[stack.side] = kept.size();
        kept.push_back(stack);
        kept.back().amount = std::exchange(debt.amount, 0);
        kept.back().deviation = std::exchange(debt.deviation, 0);
      }
      for (const std::size_t side : {0, 1}) kept[last[side]].amount += owed[side].amount;
      if (!share_frames(kept)) continue;
      stacks_ = std::move(kept);
      return false;
    }
  }

  // Only those that are used. Returns each frame's number on the page.
  std::vector<std::uint32_t> put_frames(Buffer& out) const {
    std::vector<std::uint32_t> numbers(order_.size(), no_frame);
    for (const Stack& stack : stacks_) {
      for (std::size_t depth = stack.shared; depth < stack.size(); ++depth) numbers[stack.from_root(depth)] = 0;
      if (stack.thread != no_frame) numbers[stack.thread] = 0;
    }
    std::vector<std::uint32_t> names;
    std::vector<std::int64_t> frames;
    for (const std::uint32_t frame : sorted_frames_) {
      if (numbers[frame] == no_frame) continue;
      const Frame& stored = table_.frames()[frame];
      if (names.empty() || names.back() != stored.name) names.push_back(stored.name);
      numbers[frame] = frames.size() / 3;
      frames.insert(frames.end(), {std::ssize(names) - 1, stored.line, static_cast<std::int64_t>(stored.type)});
    }
    put_array(out, "names", names, [&](std::uint32_t name) { put_script_string(out, visible(table_.names()[name])); });
    put_array(out, "frames", frames, [&](std::int64_t number) { put_decimal(out, number); });
    return numbers;
  }

  void put_stacks(Buffer& out, const std::vector<std::uint32_t>& numbers, bool compares) const {
    const auto put = [&](auto number) {
      put_decimal(out, number);
      out.push_back(',');
    };
    put_array(out, "stacks", stacks_, [&](const Stack& stack) {
      put(stack.shared);
      put(stack.size() - stack.shared);
      for (std::size_t depth = stack.shared; depth < stack.size(); ++depth) put(numbers[stack.from_root(depth)]);
      put(stack.thread == no_frame ? -1 : std::int64_t{numbers[stack.thread]});
      if (compares) {
        put(stack.side);
        put(std::llround(std::min(stack.deviation, 0x1p62)));
      }
      put_decimal(out, stack.amount);
    });
  }

  const StackTable& table_;
  std::vector<std::uint32_t> sorted_frames_;
  std::vector<std::uint32_t> order_;
  std::vector<Stack> stacks_;
  std::array<double, 2> totals_{};
};

std::string subject_of(const Profile& profile, bool in_samples) {
  Buffer name;
  put_script_string(name, profile.request.name);
  const char* unit = in_samples                       ? "samples"
                     : profile.unit == Unit::timespan ? "nanos"
                     : profile.unit == Unit::bytes    ? "bytes"
                                                      : "";
  return fmt::format(R"("profile":{},"unit":"{}")", name.text(), unit);
}

}  // namespace

void write_flame_graph(const Profile& profile, const GraphShape& shape, Output& output) {
  constexpr std::size_t most_recordings = 200;
  Page page(*profile.table);
  page.add(profile, 1, false);
  page.write(fmt::format(R"({},"threads":{},"reverse":{},"lines":{})", subject_of(profile, profile.period > 0),
                         shape.by_thread, shape.reverse, shape.lines),
             profile.origin(most_recordings), false, output);
}

void write_differential_flame_graph(const GraphSide& before, const GraphSide& after, double deviations,
                                    Output& output) {
  constexpr std::size_t most_recordings = 100;
  Page page(*after.profile.table);
  page.add(before.profile, 0, true);
  page.add(after.profile, 1, true);
  std::vector<std::string> origin;
  for (const std::string& line : before.profile.origin(most_recordings)) origin.push_back("Before: " + line);
  for (const std::string& line : after.profile.origin(most_recordings)) origin.push_back("After: " + line);
  page.write(fmt::format(R"({},"seconds":[{},{}],"deviations":{})",
                         subject_of((after.profile.entries.empty() ? before : after).profile, false), before.seconds,
                         after.seconds, deviations),
             origin, true, output);
}

}  // namespace jfr::profiles
