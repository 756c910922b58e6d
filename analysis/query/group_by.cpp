// groupBy, and the operators that make one row of all, which are groupBy without a key.

#include <fmt/core.h>

#include <numeric>

#include "analysis/query/aggregates.hpp"
#include "analysis/query/key_table.hpp"
#include "filters/jfrpath/label.hpp"
#include "filters/jfrpath/time_functions.hpp"
#include "filters/selection/suggestions.hpp"

namespace jfr::query {
namespace {

using Takes = AggregateFunction::Takes;

// A column of the result. The key `thread/name` is `name` within `thread`, as select() has it.
struct Column {
  std::string name;
  std::size_t source = 0;  // Among the keys, and then the aggregates.
  std::vector<Column> members;
};

struct Grouping {
  std::vector<Expression> keys;
  std::vector<Aggregate> aggregates;
  std::vector<Column> columns;
  std::size_t hidden = 0;  // Of the last columns.
  bool sorts_by_key = false;
  bool ascending = false;
};

// An accumulator, and the expression that feeds it.
struct Feed {
  const Aggregate* aggregate;
  std::size_t term;  // In Bound::terms. `every_row` for count().
};

constexpr std::size_t every_row = SIZE_MAX;

// Numbers the distinct combinations of keys, in the order in which they come. Without keys, there is one.
class GroupTable {
 public:
  explicit GroupTable(std::size_t keys) : keys_(keys), pairs_(keys > 1 ? keys - 1 : 0) {}

  std::size_t size() const {
    return keys_.empty() ? 1 : keys_.size() == 1 ? keys_[0].size() : combinations_.size() / keys_.size();
  }
  KeyTable& values_of(std::size_t key) { return keys_[key]; }
  const Datum& key(std::uint32_t group, std::size_t key) const { return keys_[key][number_in(group, key)]; }

  // `numbers` has one for each key, from its table.
  std::uint32_t add(std::span<const std::uint32_t> numbers) {
    std::uint32_t group = numbers.empty() ? 0 : numbers[0];
    for (std::size_t at = 0; at < pairs_.size(); ++at)
      group = pairs_[at].try_emplace({group, numbers[at + 1]}, pairs_[at].size()).first->second;
    if (numbers.size() > 1 && group == size())
      combinations_.insert(combinations_.end(), numbers.begin(), numbers.end());
    return group;
  }

  // Returns the numbers here of the part's groups.
  std::vector<std::uint32_t> merge(const GroupTable& part, RowContext& context) {
    std::vector<std::vector<std::uint32_t>> renumbered(keys_.size());
    for (std::size_t key = 0; key < keys_.size(); ++key) renumbered[key] = keys_[key].merge(part.keys_[key], context);
    std::vector<std::uint32_t> groups(part.size());
    std::vector<std::uint32_t> numbers(keys_.size());
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
      for (std::size_t key = 0; key < keys_.size(); ++key) numbers[key] = renumbered[key][part.number_in(group, key)];
      groups[group] = add(numbers);
    }
    return groups;
  }

  void forget_indexes() {
    for (KeyTable& values : keys_) values.forget_index();
    pairs_.clear();
  }

 private:
  std::uint32_t number_in(std::uint32_t group, std::size_t key) const {
    return keys_.size() == 1 ? group : combinations_[group * keys_.size() + key];
  }

  std::vector<KeyTable> keys_;
  // For each further key: from the combination so far and that key, to the longer combination.
  std::vector<absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>> pairs_;
  std::vector<std::uint32_t> combinations_;
};

// Its terms are the keys, the distinct values of the aggregates, and the row's start if that is needed.
class GroupBy : public Operation {
 public:
  explicit GroupBy(Grouping grouping) : grouping_(std::move(grouping)) {
    for (const Aggregate& aggregate : grouping_.aggregates) {
      const std::size_t term = aggregate.value ? term_for(*aggregate.value) : every_row;
      const auto shared = std::ranges::find_if(feeds_, [&](const Feed& feed) {
        return feed.term == term && feed.aggregate->function->make == aggregate.function->make;
      });
      feed_of_.push_back(shared - feeds_.begin());
      if (shared == feeds_.end()) feeds_.push_back({&aggregate, term});
      needs_time_ |= aggregate.function->takes == Takes::anything_in_time;
    }
  }

  Bound bind(const Binding& binding) const override {
    Bound bound;
    std::vector<Shape> shapes;
    shapes.reserve(grouping_.keys.size() + feed_of_.size());
    for (const Expression& key : grouping_.keys)
      shapes.push_back(bound.terms.emplace_back(bind_argument(key, binding)).shape.element());
    for (const Expression* value : values_) bound.terms.push_back(bind_argument(*value, binding));
    for (const std::size_t feed : feed_of_) {
      const Aggregate& aggregate = grouping_.aggregates[shapes.size() - grouping_.keys.size()];
      const Shape value = aggregate.value ? bound.terms[feeds_[feed].term].shape.element() : Shape();
      if (aggregate.function->takes == Takes::numbers) require_number(aggregate.value->place, value, binding.check);
      const bool is_number = aggregate.function->gives == AggregateFunction::Gives::number;
      const bool is_names = aggregate.function->gives == AggregateFunction::Gives::names;
      shapes.push_back(is_number  ? Shape{.kind = Shape::Kind::number}
                       : is_names ? Shape{.kind = Shape::Kind::text, .array = true}
                                  : value);
    }
    // Rows that have been collected before are in an order that somebody chose.
    if (needs_time_)
      bound.terms.push_back(binding.metadata != nullptr ? bind_optional("startTime", binding.row) : Term());
    bound.result = shape_of(grouping_.columns, shapes);
    for (Shape::Member& member : std::span(bound.result.members).last(grouping_.hidden)) member.hidden = true;
    return bound;
  }

  std::unique_ptr<Collector> collector() const override { return std::make_unique<Groups>(*this); }
  bool holds_rows() const override { return !grouping_.keys.empty(); }

 private:
  class Groups : public Collector {
   public:
    explicit Groups(const GroupBy& wanted)
        : wanted_(wanted),
          grouping_(wanted.grouping_),
          groups_(grouping_.keys.size()),
          numbers_(grouping_.keys.size()) {
      for (const Feed& feed : wanted.feeds_) accumulators_.push_back(feed.aggregate->function->make());
      make_room();
    }

    void add(const Bound& bound, const Datum& row, RowContext& context) override {
      values_.resize(bound.terms.size());
      for (std::size_t at = 0; at < values_.size(); ++at) values_[at] = bound.terms[at].value(row, context.scratch);
      numbers_.empty() ? accumulate(0, context) : add_from(0, context);
    }

    void merge(Collector& part, RowContext& context) override {
      auto& other = static_cast<Groups&>(part);
      const std::vector<std::uint32_t> groups = groups_.merge(other.groups_, context);
      make_room();
      for (std::size_t at = 0; at < accumulators_.size(); ++at)
        accumulators_[at]->merge(*other.accumulators_[at], groups, context);
    }

    void emit_rows(RowContext& context, Emit emit) override {
      groups_.forget_indexes();
      for (const std::uint32_t group : in_order(context.arena())) {
        context.arena().clear();
        if (!emit(object_of(grouping_.columns, grouping_.hidden, group, context.arena()))) return;
      }
    }

   private:
    // A row counts for each element of a key that is an array.
    void add_from(std::size_t key, RowContext& context) {
      for_each_item(values_[key], context.arena(), [&](const Datum& item) {
        numbers_[key] = groups_.values_of(key).add_local(item, context);
        if (key + 1 < numbers_.size()) return add_from(key + 1, context);
        const std::uint32_t group = groups_.add(numbers_);
        if (group >= room_) make_room();
        accumulate(group, context);
      });
    }

    void accumulate(std::uint32_t group, RowContext& context) {
      const bool has_time = wanted_.needs_time_ && values_.back().kind() == Datum::Kind::integer;
      const auto time = has_time ? static_cast<std::int64_t>(values_.back().integer()) : 0;
      for (std::size_t at = 0; at < accumulators_.size(); ++at) {
        const Feed& feed = wanted_.feeds_[at];
        if (feed.term == every_row) {
          accumulators_[at]->add(group, {}, time, context);
          continue;
        }
        const bool only_numbers = feed.aggregate->function->takes == Takes::numbers;
        for_each_item(values_[feed.term], context.arena(), [&](const Datum& value) {
          if (only_numbers ? value.is_number() : !value.is_null()) accumulators_[at]->add(group, value, time, context);
        });
      }
    }

    void make_room() {
      room_ = groups_.size();
      for (const auto& accumulator : accumulators_) accumulator->resize(room_);
    }

    Datum cell(std::uint32_t group, std::size_t source) {
      if (source < numbers_.size()) return groups_.key(group, source);
      const std::size_t aggregate = source - numbers_.size();
      return accumulators_[wanted_.feed_of_[aggregate]]->result(group, grouping_.aggregates[aggregate]);
    }

    Datum object_of(const std::vector<Column>& columns, std::size_t hidden, std::uint32_t group, Arena& arena) {
      const std::span<Member> members = arena.array<Member>(columns.size());
      std::ranges::transform(columns, members.begin(), [&](const Column& column) {
        return Member{column.name,
                      column.members.empty() ? cell(group, column.source) : object_of(column.members, 0, group, arena)};
      });
      return Datum::object(arena.make(Object{members, hidden}));
    }

    // By the keys, or by the first aggregate. Equal groups stay in the order in which they came.
    std::vector<std::uint32_t> in_order(Arena& arena) {
      std::vector<std::uint32_t> order(groups_.size());
      std::iota(order.begin(), order.end(), 0);
      if (numbers_.empty() || (!grouping_.sorts_by_key && sort_as_doubles(order))) return order;
      std::vector<Datum> ranks(order.size());
      const std::size_t last = grouping_.sorts_by_key ? 0 : numbers_.size();
      for (std::size_t source = numbers_.size() + (grouping_.sorts_by_key ? 0 : 1); source-- > last;) {
        for (std::uint32_t group = 0; group < ranks.size(); ++group)
          ranks[group] = as_scalar(cell(group, source), arena);
        std::ranges::stable_sort(order, [&](std::uint32_t left, std::uint32_t right) {
          return sorts_before(ranks[left], ranks[right], grouping_.ascending);
        });
      }
      return order;
    }

    // Most aggregates are exact as doubles, which take a third of the memory. Returns false if one is not.
    bool sort_as_doubles(std::vector<std::uint32_t>& order) {
      std::vector<double> ranks(order.size());
      for (std::uint32_t group = 0; group < ranks.size(); ++group) {
        const Datum value = cell(group, numbers_.size());
        if (!value.is_number() || std::abs(value.number()) >= 0x1p53) return false;
        ranks[group] = grouping_.ascending ? value.number() : -value.number();
      }
      std::ranges::stable_sort(order, {}, [&](std::uint32_t group) { return ranks[group]; });
      return true;
    }

    const GroupBy& wanted_;
    const Grouping& grouping_;
    GroupTable groups_;
    std::vector<std::unique_ptr<Accumulator>> accumulators_;
    std::size_t room_ = 0;
    // Of the row that is being added.
    std::vector<Datum> values_;
    std::vector<std::uint32_t> numbers_;
  };

  std::size_t term_for(const Expression& value) {
    const auto same = std::ranges::find_if(values_, [&](const Expression* known) {
      return known->place.text() == value.place.text() && known->kind == value.kind;
    });
    const std::size_t index = same - values_.begin();
    if (same == values_.end()) values_.push_back(&value);
    return grouping_.keys.size() + index;
  }

  static Shape shape_of(const std::vector<Column>& columns, const std::vector<Shape>& sources) {
    Shape shape{.kind = Shape::Kind::structure};
    for (const Column& column : columns)
      shape.members.push_back(
          {column.name, column.members.empty() ? sources[column.source] : shape_of(column.members, sources)});
    return shape;
  }

  Grouping grouping_;
  std::vector<const Expression*> values_;
  std::vector<Feed> feeds_;
  std::vector<std::size_t> feed_of_;  // By aggregate.
  bool needs_time_ = false;
};

void add_column(std::vector<Column>& columns, std::span<const std::string> path, std::size_t source,
                const jfrpath::Place& place) {
  auto column = std::ranges::find(columns, path.front(), &Column::name);
  if (column == columns.end()) {
    column = columns.insert(column, {path.front(), source});
  } else if (path.size() == 1 || column->members.empty()) {
    place.fail("another column has this name; give one of them its own with `as`");
  }
  if (path.size() > 1) add_column(column->members, path.subspan(1), source, place);
}

std::vector<std::string> key_column(const jfrpath::Argument& key) {
  if (!key.alias.empty()) return {key.alias};
  if (key.value.kind != Expression::Kind::path) return {std::string(key.value.place.text())};
  std::vector<std::string> names;
  for (const jfrpath::Step& step : key.value.path) {
    if (step.kind != jfrpath::Step::Kind::predicate) names.push_back(step.name);
  }
  return names.empty() ? std::vector<std::string>{"key"} : names;
}

double fraction_of(const Expression& quantile, const Arguments& arguments) {
  const Datum fraction = Datum::of(quantile.literal);
  if (!fraction.is_number() || fraction.number() < 0 || fraction.number() > 1)
    arguments.fail(quantile.place, "a quantile is a number from 0 to 1");
  return fraction.number();
}

// `sum(bytes) as total`
std::optional<Aggregate> as_aggregate(const jfrpath::Argument& argument, const Arguments& arguments) {
  const Expression& call = argument.value;
  std::optional<Aggregate> aggregate = call.kind == Expression::Kind::call ? aggregate_called(call.name) : std::nullopt;
  if (!aggregate) return std::nullopt;
  const bool takes_fraction = call.name == "quantile" || call.name == "percentile";
  if (takes_fraction ? call.operands.size() != 2 : call.operands.size() > 1)
    arguments.fail(call.place, takes_fraction ? "expected quantile(p, 0.95)" : "an aggregate takes one value");
  if (takes_fraction) aggregate->fraction = fraction_of(call.operands[1], arguments);
  if (!call.operands.empty()) {
    aggregate->value = call.operands.front();
    aggregate->column = call.place.text();
  } else if (call.name != "count") {
    aggregate->value = arguments.implied();
  }
  if (!argument.alias.empty()) aggregate->column = argument.alias;
  return aggregate;
}

// `agg=sum, value=bytes`
std::optional<Aggregate> named_aggregate(Arguments& arguments) {
  const std::optional<Expression> name = arguments.named("agg");
  const std::optional<Expression> value = arguments.named("value");
  if (value && !name) arguments.fail(value->place, "say what to do with it, as in agg=sum");
  if (!name) return std::nullopt;
  std::optional<Aggregate> aggregate = aggregate_called(word_of(*name));
  if (!aggregate || aggregate->column == "quantile")
    arguments.fail(name->place, "there is no such aggregate" + filters::suggestion(word_of(*name), aggregate_names()));
  if (aggregate->column != "count") aggregate->value = value.value_or(arguments.implied());
  return aggregate;
}

std::unique_ptr<Operation> one_row(std::vector<Aggregate> aggregates) {
  Grouping grouping{.aggregates = std::move(aggregates)};
  for (const Aggregate& aggregate : grouping.aggregates)
    grouping.columns.push_back({aggregate.column, grouping.columns.size()});
  return std::make_unique<GroupBy>(std::move(grouping));
}

Aggregate over(const Expression& value, std::string_view function, std::string_view column = {}) {
  Aggregate aggregate = *aggregate_called(function);
  aggregate.value = value;
  if (!column.empty()) aggregate.column = column;
  return aggregate;
}

std::unique_ptr<Operation> make_quantiles(Arguments& arguments) {
  std::optional<Expression> path = arguments.named("path");
  std::vector<Aggregate> aggregates;
  while (const std::optional<Expression> next = arguments.next()) {
    if (next->kind != Expression::Kind::literal && !path) {
      path = next;
      continue;
    }
    const Aggregate quantile = quantile_aggregate(fraction_of(*next, arguments));
    if (std::ranges::count(aggregates, quantile.column, &Aggregate::column) == 0) aggregates.push_back(quantile);
  }
  if (aggregates.empty()) aggregates = {quantile_aggregate(0.5), quantile_aggregate(0.9), quantile_aggregate(0.99)};
  for (Aggregate& aggregate : aggregates) aggregate.value = path.value_or(arguments.implied());
  return one_row(std::move(aggregates));
}

// The count, the earliest start and the latest end, spelled out.
class TimeRange : public Operation {
 public:
  TimeRange(const Expression& start, const Expression& end, std::string format)
      : extremes_(one_row({over(start, "countNumbers"), over(start, "min"), over(end, "max")})),
        field_(start.bare_name().empty() ? start.place.text() : start.bare_name()),
        format_(std::move(format)) {}

  Bound bind(const Binding& binding) const override {
    Bound bound = extremes_->bind(binding);
    Arena arena;
    const Datum sample = spelled_out({}, {}, {}, arena);
    bound.result = Shape::of(std::span(&sample, 1));
    return bound;
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Range>(*this); }
  bool holds_rows() const override { return false; }

 private:
  struct Range : Collector {
    explicit Range(const TimeRange& wanted) : wanted(wanted), extremes(wanted.extremes_->collector()) {}

    void add(const Bound& bound, const Datum& row, RowContext& context) override { extremes->add(bound, row, context); }
    void merge(Collector& part, RowContext& context) override {
      extremes->merge(*static_cast<Range&>(part).extremes, context);
    }
    void emit_rows(RowContext& context, Emit emit) override {
      extremes->emit_rows(context, [&](const Datum& row) {
        const std::span<const Member> found = row.object().members;
        return emit(wanted.spelled_out(found[0].value, found[1].value, found[2].value, context.arena()));
      });
    }

    const TimeRange& wanted;
    std::unique_ptr<Collector> extremes;
  };

  Datum spelled_out(const Datum& count, const Datum& first, const Datum& last, Arena& arena) const {
    const bool known = first.kind() == Datum::Kind::integer && last.kind() == Datum::Kind::integer;
    const auto if_known = [&](const Datum& value) { return known ? value : Datum(); };
    const jfrpath::Integer start = known ? first.integer() : 0;
    const jfrpath::Integer end = known ? last.integer() : 0;
    const auto text = [&](const std::string& words) { return if_known(Datum::text(arena.copy(words))); };
    return make_object({{"count", count},
                        {"field", Datum::text(field_)},
                        {"minEpochNanos", if_known(Datum::integer(start))},
                        {"maxEpochNanos", if_known(Datum::integer(end))},
                        {"minTime", text(jfrpath::format_time(start, format_))},
                        {"maxTime", text(jfrpath::format_time(end, format_))},
                        {"durationNanos", if_known(Datum::integer(end - start))},
                        {"durationMs", if_known(Datum::real(static_cast<double>(end - start) / 1e6))},
                        {"duration", text(jfrpath::format_duration(end - start))}},
                       arena);
  }

  std::unique_ptr<Operation> extremes_;
  std::string field_;
  std::string format_;
};

}  // namespace

std::unique_ptr<Operation> make_group_by(Arguments& arguments) {
  Grouping grouping{.sorts_by_key = arguments.choice("sortBy", {"value", "key"}) == "key",
                    .ascending = arguments.truth("asc")};
  std::vector<jfrpath::Argument> keys;
  if (auto key = arguments.named("key")) keys.push_back({std::move(*key)});
  const std::optional<Aggregate> named = named_aggregate(arguments);
  for (jfrpath::Argument& argument : arguments.rest(false)) {
    if (auto aggregate = as_aggregate(argument, arguments)) {
      grouping.aggregates.push_back(std::move(*aggregate));
    } else {
      keys.push_back(std::move(argument));
    }
  }
  if (keys.empty() && grouping.aggregates.empty()) keys.push_back({arguments.implied()});
  const bool is_short_form = keys.size() == 1 && keys[0].alias.empty() && grouping.aggregates.empty();
  if (is_short_form) keys[0].alias = "key";
  if (named) grouping.aggregates.push_back(*named);
  if (grouping.aggregates.empty()) grouping.aggregates.push_back(*aggregate_called("count"));

  for (const jfrpath::Argument& key : keys) {
    add_column(grouping.columns, key_column(key), grouping.keys.size(), key.value.place);
    grouping.keys.push_back(key.value);
  }
  for (std::size_t source = keys.size(); const Aggregate& aggregate : grouping.aggregates)
    add_column(grouping.columns, {&aggregate.column, 1}, source++, aggregate.value.value_or(arguments.implied()).place);
  const auto add_hidden = [&](const std::string& name, std::size_t source) {
    if (std::ranges::count(grouping.columns, name, &Column::name) > 0) return;
    grouping.columns.push_back({name, source});
    ++grouping.hidden;
  };
  if (!keys.empty()) add_hidden("value", keys.size());
  if (keys.size() == 1) add_hidden("key", 0);
  return std::make_unique<GroupBy>(std::move(grouping));
}

std::unique_ptr<Operation> make_statistics(Arguments& arguments) {
  const std::string& name = arguments.syntax().name;
  if (name == "count") return one_row({*aggregate_called("count")});
  if (name == "quantiles") return make_quantiles(arguments);
  const Expression path = arguments.take("path").value_or(arguments.implied());
  const Aggregate count = over(path, "countNumbers", "count");
  if (name == "sum") return one_row({over(path, "sum"), count});
  std::vector<Aggregate> aggregates{count};
  for (const char* function : {"min", "max", "avg", "stddev"}) aggregates.push_back(over(path, function));
  if (name == "sketch") {
    for (const char* function : {"p50", "p90", "p99"}) aggregates.push_back(over(path, function));
  }
  return one_row(std::move(aggregates));
}

std::unique_ptr<Operation> make_time_range(Arguments& arguments) {
  const std::optional<Expression> duration = arguments.named("duration");
  const std::optional<Expression> format = arguments.named("format");
  const Expression start = arguments.take("path").value_or(arguments.implied_field("startTime"));
  Expression end = start;
  if (duration) {
    const Expression zero{.place = duration->place, .literal = {jfrpath::Integer{0}}};
    const Expression length{
        .kind = Expression::Kind::call, .place = duration->place, .name = "coalesce", .operands = {*duration, zero}};
    end = {.kind = Expression::Kind::arithmetic, .place = duration->place, .name = "+", .operands = {start, length}};
  }
  if (format) jfrpath::check_time_format(*format);
  return std::make_unique<TimeRange>(start, end, format ? std::string(word_of(*format)) : "");
}

}  // namespace jfr::query
