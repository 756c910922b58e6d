#include <array>

#include "analysis/query/arguments.hpp"
#include "analysis/query/key_table.hpp"
#include "analysis/query/numbers.hpp"
#include "analysis/query/ordering.hpp"

namespace jfr::query {
namespace {

struct Aggregate {
  std::string_view name;
  Datum (Totals::*of)() const;  // Null for the count of rows.
};

constexpr auto aggregates = std::to_array<Aggregate>({{"count", nullptr},
                                                      {"sum", &Totals::sum},
                                                      {"avg", &Totals::average},
                                                      {"min", &Totals::min},
                                                      {"max", &Totals::max}});

class Groups : public Collector {
 public:
  explicit Groups(const Aggregate& aggregate) : aggregate_(aggregate) {}

  void add(const Bound& bound, const Datum& row, Context& context) override {
    const Datum value = aggregate_.of == nullptr ? Datum() : bound.terms[1].value(row, context.scratch);
    for_each_item(bound.terms[0].value(row, context.scratch), context.arena(), [&](const Datum& key) {
      const std::size_t index = keys_.add_local(key, context);
      if (index == groups_.size()) grow(Context::hold(key, arena_));
      ++groups_[index].rows;
      for_each_item(value, context.arena(), [&](const Datum& number) {
        if (number.is_number()) totals_[index].add(number);
      });
    });
  }

  void merge(Collector& part, Context& context) override {
    const auto& other = static_cast<Groups&>(part);
    for (std::size_t theirs = 0; theirs < other.groups_.size(); ++theirs) {
      const Group& group = other.groups_[theirs];
      const std::size_t index = keys_.add(group.key, context);
      if (index == groups_.size()) grow(context.detach(group.key, arena_));
      groups_[index].rows += group.rows;
      if (aggregate_.of != nullptr) totals_[index].merge(other.totals_[theirs]);
    }
  }

  std::vector<Datum> rows() override {
    std::vector<std::pair<Datum, Datum>> results;
    results.reserve(groups_.size());
    for (const Group& group : groups_) {
      results.emplace_back(group.key, aggregate_.of == nullptr ? Datum::integer(group.rows)
                                                               : (totals_[results.size()].*aggregate_.of)());
    }
    std::ranges::stable_sort(
        results, [](const auto& left, const auto& right) { return sorts_before(left.second, right.second, false); });
    std::vector<Datum> rows;
    rows.reserve(results.size());
    for (const auto& [key, result] : results) {
      rows.push_back(make_object({{"key", key}, {aggregate_.name, result}, {"value", result}}, arena_, {.hidden = 1}));
    }
    return rows;
  }

 private:
  struct Group {
    Datum key;
    std::uint64_t rows = 0;
  };

  void grow(const Datum& key) {
    groups_.push_back({key});
    if (aggregate_.of != nullptr) totals_.emplace_back();
  }

  const Aggregate& aggregate_;
  KeyTable keys_;
  std::vector<Group> groups_;
  std::vector<Totals> totals_;
};

class GroupBy : public Operation {
 public:
  explicit GroupBy(Arguments& arguments) : key_(arguments.take("key").value_or(arguments.implied())) {
    const std::optional<Expression> chosen = arguments.take("agg");
    if (chosen) {
      const auto* quoted = std::get_if<std::string>(&chosen->literal.value);
      aggregate_ = std::ranges::find(aggregates, quoted != nullptr ? *quoted : chosen->bare_name(), &Aggregate::name);
      if (aggregate_ == aggregates.end())
        arguments.fail(chosen->place, "there is no such aggregate, and groupBy takes one key");
    }
    value_ = arguments.take("value");
    if (value_ && !chosen) arguments.fail(value_->place, "say what to do with it, as in agg=sum");
    if (!value_ && aggregate_->of != nullptr) value_ = arguments.implied();
  }

  Bound bind(const Binding& binding) const override {
    Bound bound{{bind_argument(key_, binding)}};
    if (value_)
      bound.terms.push_back(aggregate_->of == nullptr ? bind_argument(*value_, binding)
                                                      : bind_number(*value_, binding));
    const Shape number{.kind = Shape::Kind::number};
    bound.result = {
        .kind = Shape::Kind::structure,
        .members = {
            {"key", bound.terms[0].shape.element()}, {std::string(aggregate_->name), number}, {"value", number, true}}};
    return bound;
  }

  std::unique_ptr<Collector> collector() const override { return std::make_unique<Groups>(*aggregate_); }

 private:
  Expression key_;
  const Aggregate* aggregate_ = aggregates.data();
  std::optional<Expression> value_;
};

}  // namespace

std::unique_ptr<Operation> make_group_by(Arguments& arguments) { return std::make_unique<GroupBy>(arguments); }

}  // namespace jfr::query
