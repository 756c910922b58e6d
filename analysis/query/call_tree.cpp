// stackprofile and flamegraph, which give a row for each node of a tree of calls.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/profiles/stack_reader.hpp"
#include "analysis/query/arguments.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

using profiles::StackTable;

struct TreeOptions {
  bool is_graph = false;
  bool from_callees = false;  // The innermost frames are the roots.
  bool root_last = false;
  std::size_t buckets = 0;
  double least_percent = 1;
  std::optional<Expression> value;
};

enum TermIndex : std::uint8_t { stored_stack, methods, frame_names, start_time, weight_of_row };

struct Occurrence {
  std::int64_t time = 0;
  std::uint32_t stack = 0;
  double weight = 0;
};

// What one stack, or all those through one node, weigh.
struct Tally {
  double total = 0;
  std::vector<double> buckets;
};

struct Node {
  std::uint32_t frame = profiles::no_frame;
  std::size_t depth = 0;
  double left = 0;
  Tally tally;
  double self = 0;
  std::vector<std::uint32_t> stacks;
};

class CallTree : public Collector {
 public:
  CallTree(const TreeOptions& options, StackTable& table) : options_(options), table_(table), reader_(table, {}) {}

  void add(const Bound& bound, const Datum& row, RowContext& context) override {
    const auto value = [&](TermIndex term) { return bound.terms[term].value(row, context.scratch); };
    const Datum weight = value(weight_of_row);
    if (options_.value && !weight.is_number()) return;
    if (weight.is_number() && unit_ == Unit::none) unit_ = weight.unit();
    const Datum time = value(start_time);
    const Datum stack = value(stored_stack);
    const Constant* constant = is_stored_struct(stack) ? stack.stored().constant() : nullptr;
    const auto [known, is_new] = local_.try_emplace(constant);
    if (is_new || constant == nullptr) {
      known->second = read_.size();
      std::vector<std::uint32_t>& frames = read_.emplace_back();
      if (is_stored_struct(stack)) {
        reader_.read_stack(stack.stored(), frames);
      } else {
        add_named(stack.is_null() ? value(frame_names) : value(methods), frames, context.arena());
      }
    }
    occurrences_.push_back({time.kind() == Datum::Kind::integer ? static_cast<std::int64_t>(time.integer()) : 0,
                            known->second, weight.is_number() ? std::max(0.0, weight.number()) : 1});
  }

  void merge(Collector& part, RowContext& /*context*/) override {
    const auto& other = static_cast<CallTree&>(part);
    std::vector<std::uint32_t> numbers;
    numbers.reserve(other.read_.size());
    for (const auto& frames : other.read_) numbers.push_back(table_.add_stack(frames, StackTable::hash(frames)));
    for (const Occurrence& one : other.occurrences_) occurrences_.push_back({one.time, numbers[one.stack], one.weight});
    if (unit_ == Unit::none) unit_ = other.unit_;
  }

  void emit_rows(RowContext& context, Emit emit) override {
    if (occurrences_.empty()) return;
    std::vector<Node> nodes = visible_nodes();
    const double total = nodes.front().tally.total;
    if (options_.root_last) std::ranges::reverse(nodes);
    for (const Node& node : nodes) {
      context.arena().clear();
      if (!emit(row_of(node, total, context.arena()))) return;
    }
  }

 private:
  void add_named(const Datum& names, std::vector<std::uint32_t>& frames, Arena& arena) {
    for_each_item(names, arena, [&](const Datum& name) {
      if (!name.is_null())
        frames.push_back(table_.add_frame(profiles::stable_name(std::string(label(name, arena)), false)));
    });
    if (frames.empty()) frames.push_back(table_.add_frame(std::string(profiles::no_stack)));
  }

  // Each before its children, and the heaviest of those first.
  std::vector<Node> visible_nodes() {
    std::ranges::stable_sort(occurrences_, {}, &Occurrence::stack);
    const auto [first, last] = std::ranges::minmax(occurrences_, {}, &Occurrence::time);
    const double span = static_cast<double>(last.time) - static_cast<double>(first.time) + 1;
    const auto add_to = [&, start = static_cast<double>(first.time)](Node& node, std::uint32_t stack) {
      node.stacks.push_back(stack);
      node.tally.buckets.resize(options_.buckets);
      for (const Occurrence& one : std::ranges::equal_range(occurrences_, stack, {}, &Occurrence::stack)) {
        node.tally.total += one.weight;
        if (node.depth == table_.stack(stack).size()) node.self += one.weight;
        const auto bucket = static_cast<std::size_t>((static_cast<double>(one.time) - start) / span *
                                                     static_cast<double>(options_.buckets));
        if (options_.buckets > 0) node.tally.buckets[std::min(bucket, options_.buckets - 1)] += one.weight;
      }
    };
    std::vector<Node> open(1);
    for (const Occurrence& one : occurrences_) {
      if (open[0].stacks.empty() || open[0].stacks.back() != one.stack) add_to(open[0], one.stack);
    }
    const double least = open[0].tally.total * options_.least_percent / 100;
    std::vector<Node> nodes;
    while (!open.empty()) {
      Node& node = nodes.emplace_back(std::move(open.back()));
      open.pop_back();
      std::map<std::uint32_t, Node> by_frame;
      for (const std::uint32_t stack : std::exchange(node.stacks, {})) {
        const auto frames = table_.stack(stack);
        if (node.depth == frames.size()) continue;
        const std::uint32_t frame = frames[options_.from_callees ? node.depth : frames.size() - 1 - node.depth];
        add_to(by_frame.try_emplace(frame, Node{frame, node.depth + 1}).first->second, stack);
      }
      // From the callees up, what a method spends by itself is all of its root.
      if (options_.from_callees) node.self = node.depth == 1 ? node.tally.total : 0;
      push_children(by_frame, node.left, least, open);
    }
    return nodes;
  }

  void push_children(std::map<std::uint32_t, Node>& by_frame, double left, double least,
                     std::vector<Node>& open) const {
    std::vector<Node> children;
    for (auto& [frame, child] : by_frame) {
      if (child.tally.total >= least) children.push_back(std::move(child));
    }
    std::ranges::sort(children, {}, [&](const Node& node) {
      return std::pair<double, std::string_view>(-node.tally.total, table_.name_of(node.frame));
    });
    for (Node& child : children) child.left = std::exchange(left, left + child.tally.total);
    open.insert(open.end(), std::move_iterator(children.rbegin()), std::move_iterator(children.rend()));
  }

  Datum row_of(const Node& node, double total, Arena& arena) const {
    constexpr std::size_t most_indentation = 60;
    const auto amount = [&](double weight) {
      return weight == std::floor(weight) && weight < 0x1p62 ? Datum::integer(std::llround(weight), unit_)
                                                             : Datum::real(weight, unit_);
    };
    const std::string name = node.depth == 0 ? "all" : table_.name_of(node.frame);
    const std::span<Datum> buckets = arena.array<Datum>(node.tally.buckets.size());
    std::ranges::transform(node.tally.buckets, buckets.begin(), amount);
    const std::string picture =
        options_.is_graph ? bar(node.left / total, node.tally.total / total) : timeline(node.tally.buckets);
    return make_object(
        {{options_.is_graph ? "graph" : "timeline", Datum::text(arena.copy(picture))},
         {"total", amount(node.tally.total)},
         {"percent", Datum::real(node.tally.total / total, Unit::fraction)},
         {"self", amount(node.self)},
         {"depth", Datum::integer(node.depth)},
         {"frame", Datum::text(arena.copy(
                       std::string(options_.is_graph ? 0 : std::min(node.depth, most_indentation), ' ') + name))},
         {"method", Datum::text(arena.copy(name))},
         {"buckets", Datum::list(buckets)}},
        arena, {.hidden = 2});
  }

  static std::string bar(double left, double width) {
    constexpr double columns = 40;
    if (std::isnan(width)) return "";
    const double start = std::min(std::round(left * columns), columns - 1);
    std::string text(static_cast<std::size_t>(start), ' ');
    for (auto count = std::max(1L, std::lround((left + width) * columns - start)); count > 0; --count) text += "█";
    return text;
  }

  static std::string timeline(std::span<const double> buckets) {
    constexpr std::array levels{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double most = std::ranges::max(buckets);
    std::string text;
    for (const double bucket : buckets)
      text += levels[most > 0 && std::isfinite(most) ? static_cast<std::size_t>(std::ceil(8 * (bucket / most))) : 0];
    return text;
  }

  const TreeOptions& options_;
  StackTable& table_;
  Unit unit_ = Unit::none;
  std::vector<Occurrence> occurrences_;
  // Of a part, whose occurrences are indexes into `read_`.
  profiles::StackReader reader_;
  absl::flat_hash_map<const Constant*, std::uint32_t> local_;
  std::vector<std::vector<std::uint32_t>> read_;
};

class StackProfile : public Operation {
 public:
  StackProfile(TreeOptions options, jfrpath::Place place) : options_(std::move(options)), place_(std::move(place)) {}

 private:
  Bound bind(const Binding& binding) const override {
    const bool of_samples = binding.row.type == nullptr && binding.row.member("frames") != nullptr;
    jfrpath::NameCheck unchecked;
    Bound bound;
    bound.terms = {of_samples ? Term() : bind_value(field_path(place_, "stackTrace"), binding.row, binding.check),
                   bind_value(jfrpath::parse_expression("stackTrace/frames/method"), binding.row, unchecked),
                   bind_optional("frames", binding.row), bind_optional("startTime", binding.row),
                   options_.value                ? bind_number(*options_.value, binding)
                   : binding.row.type == nullptr ? bind_optional("weight", binding.row)
                                                 : Term()};
    const Shape text{.kind = Shape::Kind::text};
    const Shape number{.kind = Shape::Kind::number};
    bound.result = {.kind = Shape::Kind::structure,
                    .members = {{options_.is_graph ? "graph" : "timeline", text},
                                {"total", number},
                                {"percent", number},
                                {"self", number},
                                {"depth", number},
                                {"frame", text},
                                {"method", text, true},
                                {"buckets", {.kind = Shape::Kind::number, .array = true}, true}}};
    return bound;
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<CallTree>(options_, table_); }

  TreeOptions options_;
  jfrpath::Place place_;
  mutable StackTable table_;
};

double number_called(std::string_view name, double by_default, double least, double most, Arguments& arguments) {
  const std::optional<Expression> given = arguments.named(name);
  if (!given) return by_default;
  const Datum number = Datum::of(given->literal);
  if (!number.is_number() || number.number() < least || number.number() > most) {
    arguments.fail(given->place, fmt::format("expected a number from {} to {}", least, most));
  }
  return number.number();
}

}  // namespace

std::unique_ptr<Operation> make_call_tree(Arguments& arguments) {
  TreeOptions options{.is_graph = arguments.syntax().name == "flamegraph"};
  // Without quotes, either word is a subtraction.
  const std::optional<Expression> direction = arguments.named("direction");
  std::string word(!direction                                        ? ""
                   : direction->kind == Expression::Kind::arithmetic ? direction->place.text()
                                                                     : word_of(*direction));
  if (direction && word != "top-down" && word != "bottom-up")
    arguments.fail(direction->place, "expected top-down or bottom-up");
  options.root_last = options.is_graph && word != "top-down";
  options.from_callees = !options.is_graph && word == "bottom-up";
  if (!options.is_graph) options.buckets = static_cast<std::size_t>(number_called("buckets", 10, 1, 1000, arguments));
  options.least_percent = number_called("minPct", 1, 0, 100, arguments);
  options.value = arguments.named("value");
  return std::make_unique<StackProfile>(std::move(options), arguments.syntax().place);
}

}  // namespace jfr::query
