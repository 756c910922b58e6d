// The operators that make one row of all: count, sum, stats, quantiles and sketch.

#include <fmt/core.h>

#include "analysis/query/arguments.hpp"
#include "analysis/query/numbers.hpp"

namespace jfr::query {
namespace {

const Shape any_number{.kind = Shape::Kind::number};

class Count : public Operation {
  class Counter : public Collector {
    void add(const Bound& /*bound*/, const Datum& /*row*/, Context& /*context*/) override { ++count_; }
    void merge(Collector& part, Context& /*context*/) override { count_ += static_cast<Counter&>(part).count_; }
    std::vector<Datum> rows() override { return {make_object({{"count", Datum::integer(count_)}}, arena_)}; }

    std::uint64_t count_ = 0;
  };

  Bound bind(const Binding& /*binding*/) const override {
    return {{}, {.kind = Shape::Kind::structure, .members = {{"count", any_number}}}};
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Counter>(); }
};

struct Column {
  std::string name;
  std::optional<double> quantile;
};

class Statistics : public Operation {
 public:
  Statistics(Expression path, std::vector<Column> columns)
      : path_(std::move(path)),
        columns_(std::move(columns)),
        wants_spread_(std::ranges::count(columns_, "stddev", &Column::name) > 0),
        wants_sample_(columns_.back().quantile.has_value()) {}

  Bound bind(const Binding& binding) const override {
    Bound bound{{bind_number(path_, binding)}, {.kind = Shape::Kind::structure}};
    for (const Column& column : columns_) bound.result.members.push_back({column.name, any_number});
    return bound;
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Numbers>(*this); }

 private:
  class Numbers : public Collector {
   public:
    explicit Numbers(const Statistics& wanted) : wanted_(wanted) {}

    void add(const Bound& bound, const Datum& row, Context& context) override {
      for_each_item(bound.terms[0].value(row, context.scratch), context.arena(), [&](const Datum& number) {
        if (!number.is_number()) return;
        totals_.add(number);
        if (wanted_.wants_spread_) spread_.add(widened(number));
        if (wanted_.wants_sample_) sample_.add(number);
      });
    }

    void merge(Collector& part, Context& /*context*/) override {
      auto& other = static_cast<Numbers&>(part);
      totals_.merge(other.totals_);
      spread_.merge(other.spread_);
      sample_.merge(other.sample_);
    }

    std::vector<Datum> rows() override {
      std::vector<Member> members;
      members.reserve(wanted_.columns_.size());
      for (const Column& column : wanted_.columns_) members.push_back({column.name, value(column)});
      return {make_object(members, arena_)};
    }

   private:
    Datum value(const Column& column) {
      if (column.name == "count") return Datum::integer(totals_.count());
      if (column.name == "sum") return totals_.sum();
      if (totals_.count() == 0) return {};
      if (column.quantile) return sample_.quantile(*column.quantile, totals_.min());
      if (column.name == "min") return totals_.min();
      if (column.name == "max") return totals_.max();
      if (column.name == "avg") return totals_.average();
      const Unit unit = totals_.min().unit();
      return Datum::real(spread_.deviation(), unit == Unit::timestamp ? Unit::timespan : unit);
    }

    const Statistics& wanted_;
    Totals totals_;
    Spread spread_;
    Sample sample_;
  };

  Expression path_;
  std::vector<Column> columns_;
  bool wants_spread_;
  bool wants_sample_;
};

std::unique_ptr<Operation> make_quantiles(Arguments& arguments) {
  std::optional<Expression> path = arguments.named("path");
  std::vector<Column> columns;
  while (const std::optional<Expression> next = arguments.next()) {
    if (next->kind != Expression::Kind::literal && !path) {
      path = next;
      continue;
    }
    const Datum fraction = Datum::of(next->literal);
    if (!fraction.is_number() || fraction.number() < 0 || fraction.number() > 1)
      arguments.fail(next->place, "a quantile is a number from 0 to 1");
    const std::string name = fmt::format("p{:.10g}", fraction.number() * 100);
    if (std::ranges::count(columns, name, &Column::name) == 0) columns.push_back({name, fraction.number()});
  }
  if (columns.empty()) columns = {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}};
  return std::make_unique<Statistics>(path.value_or(arguments.implied()), std::move(columns));
}

}  // namespace

std::unique_ptr<Operation> make_count(Arguments& /*arguments*/) { return std::make_unique<Count>(); }

std::unique_ptr<Operation> make_statistics(Arguments& arguments) {
  const std::string& name = arguments.syntax().name;
  if (name == "quantiles") return make_quantiles(arguments);
  std::vector<Column> columns{{"count"}, {"min"}, {"max"}, {"avg"}, {"stddev"}};
  if (name == "sum") columns = {{"sum"}, {"count"}};
  if (name == "sketch") columns.insert(columns.end(), {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}});
  return std::make_unique<Statistics>(arguments.take("path").value_or(arguments.implied()), std::move(columns));
}

}  // namespace jfr::query
