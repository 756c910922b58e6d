// The operators that choose among rows or put them in order: top, sortBy, head, tail and distinct.

#include "analysis/query/aggregates.hpp"
#include "analysis/query/key_table.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

struct Order {
  std::vector<Expression> keys;  // Without any, rows stay as they come.
  bool ascending = false;
  std::size_t count = SIZE_MAX;
  bool from_end = false;
};

// Takes in up to twice the rows that it needs, then sorts and drops the rest. Equal rows stay in file order.
class Leaders : public Collector {
 public:
  explicit Leaders(const Order& order) : order_(order), keys_(order.keys.size()) {}

  void add(const Bound& bound, const Datum& row, RowContext& context) override {
    for (std::size_t at = 0; at < bound.terms.size(); ++at) {
      // Of an array, the element that sorts first.
      Datum& key = keys_[at] = {};
      for_each_item(bound.terms[at].value(row, context.scratch), context.arena(), [&](const Datum& item) {
        const Datum scalar = as_scalar(item, context.arena());
        if (sorts_before(scalar, key, order_.ascending)) key = scalar;
      });
    }
    if (may_lead(keys_.data())) admit(keys_.data(), RowContext::hold(row, arena_));
  }

  void merge(Collector& part, RowContext& context) override {
    auto& other = static_cast<Leaders&>(part);
    if (order_.count != SIZE_MAX) other.sort();
    // Rows can share their constants only in an arena that is never replaced.
    for (const auto& [keys, row] : other.entries_) {
      if (may_lead(keys)) admit(keys, context.detach_row(row, arena_, order_.count == SIZE_MAX));
    }
  }

  bool satisfied() const override { return keys_.empty() && !order_.from_end && entries_.size() >= order_.count; }

  void emit_rows(RowContext& context, Emit emit) override {
    sort();
    for (const Entry& entry : entries_) {
      context.arena().clear();
      if (!emit(entry.row)) return;
    }
  }

 private:
  struct Entry {
    const Datum* keys;
    Datum row;
  };

  bool before(const Datum* left, const Datum* right) const {
    for (std::size_t at = 0; at < keys_.size(); ++at) {
      if (sorts_before(left[at], right[at], order_.ascending)) return true;
      if (at + 1 < keys_.size() && sorts_before(right[at], left[at], order_.ascending)) return false;
    }
    return false;
  }

  bool may_lead(const Datum* keys) const {
    if (order_.count == 0 || satisfied()) return false;
    return !full_ ||
           (order_.from_end ? !before(keys, entries_[0].keys) : before(keys, entries_[order_.count - 1].keys));
  }

  const Datum* hold_keys(const Datum* keys, Arena& arena) const {
    return RowContext::hold(Datum::list({keys, keys_.size()}), arena).list().data();
  }

  void admit(const Datum* keys, const Datum& row) {
    entries_.push_back({hold_keys(keys, arena_), row});
    if (entries_.size() / 2 < order_.count) return;
    sort();
    full_ = true;
    spare_.clear();
    for (Entry& entry : entries_) entry = {hold_keys(entry.keys, spare_), RowContext::hold(entry.row, spare_)};
    std::swap(arena_, spare_);
  }

  void sort() {
    std::ranges::stable_sort(entries_,
                             [&](const Entry& left, const Entry& right) { return before(left.keys, right.keys); });
    if (entries_.size() <= order_.count) return;
    if (order_.from_end) entries_.erase(entries_.begin(), entries_.end() - static_cast<std::ptrdiff_t>(order_.count));
    entries_.resize(order_.count);
  }

  const Order& order_;
  std::vector<Datum> keys_;  // Of the row that is being added.
  bool full_ = false;        // The first `count` entries are in order.
  std::vector<Entry> entries_;
  Arena spare_;
};

class Sort : public Operation {
 public:
  explicit Sort(Order order) : order_(std::move(order)) {}

  Bound bind(const Binding& binding) const override {
    Bound bound{{}, binding.row};
    for (const Expression& key : order_.keys) {
      const Term& by = bound.terms.emplace_back(bind_argument(key, binding));
      if (by.kind == Term::Kind::path && by.moves.empty() && by.shape.kind == Shape::Kind::structure)
        key.place.fail("say what to sort by, as in top(10, by=duration) or sortBy(duration)");
    }
    return bound;
  }

  std::unique_ptr<Collector> collector() const override { return std::make_unique<Leaders>(order_); }

 private:
  Order order_;
};

class Distinct : public Operation {
 public:
  explicit Distinct(Expression key) : key_(std::move(key)) {}

  Bound bind(const Binding& binding) const override {
    return {{bind_value(key_, binding.row, binding.check)}, binding.row};
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<FirstRows>(); }

 private:
  class FirstRows : public Collector {
    void add(const Bound& bound, const Datum& row, RowContext& context) override {
      if (keys_.add_local(bound.terms[0].value(row, context.scratch), context) == rows_.size())
        rows_.push_back(RowContext::hold(row, arena_));
    }

    void merge(Collector& part, RowContext& context) override {
      const auto& other = static_cast<FirstRows&>(part);
      const std::vector<std::uint32_t> numbers = keys_.merge(other.keys_, context);
      for (std::size_t at = 0; at < numbers.size(); ++at) {
        if (numbers[at] == rows_.size()) rows_.push_back(context.detach_row(other.rows_[at], arena_, true));
      }
    }

    void emit_rows(RowContext& context, Emit emit) override {
      for (const Datum& row : rows_) {
        context.arena().clear();
        if (!emit(row)) return;
      }
    }

    KeyTable keys_;
    std::vector<Datum> rows_;
  };

  Expression key_;
};

std::size_t row_count(const Expression& count, const Arguments& arguments) {
  const Datum number = Datum::of(count.literal);
  if (number.kind() != Datum::Kind::integer || number.integer() < 0)
    arguments.fail(count.place, "expected a number of rows");
  return static_cast<std::size_t>(number.integer());
}

}  // namespace

std::unique_ptr<Operation> make_top(Arguments& arguments) {
  Order order{.count = row_count(arguments.require("n"), arguments)};
  order.keys.push_back(arguments.take("by").value_or(arguments.implied()));
  order.ascending = arguments.truth("asc", true);
  return std::make_unique<Sort>(std::move(order));
}

// head= and tail= are how a following head() or tail() spares it from holding every row.
std::unique_ptr<Operation> make_sort(Arguments& arguments) {
  Order order{.ascending = arguments.truth("asc")};
  for (const std::string_view end : {"head", "tail"}) {
    if (const std::optional<Expression> count = arguments.named(end)) {
      order.count = row_count(*count, arguments);
      order.from_end = end == "tail";
    }
  }
  while (std::optional<Expression> key = arguments.next()) order.keys.push_back(std::move(*key));
  if (order.keys.empty()) order.keys.push_back(arguments.implied());
  return std::make_unique<Sort>(std::move(order));
}

std::unique_ptr<Operation> make_head_or_tail(Arguments& arguments) {
  return std::make_unique<Sort>(
      Order{.count = row_count(arguments.require("n"), arguments), .from_end = arguments.syntax().name == "tail"});
}

std::unique_ptr<Operation> make_distinct(Arguments& arguments) {
  return std::make_unique<Distinct>(arguments.take("path").value_or(arguments.implied()));
}

}  // namespace jfr::query
