#include "analysis/query/arguments.hpp"
#include "analysis/query/ordering.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

// Takes in up to twice the rows that it needs, then sorts and drops the rest. Equal rows stay in file order.
class Leaders : public Collector {
 public:
  Leaders(std::size_t count, bool ascending) : count_(count), ascending_(ascending) {}

  void add(const Bound& bound, const Datum& row, Context& context) override {
    // Of an array, the element that sorts first.
    Datum key;
    for_each_item(bound.terms[0].value(row, context.scratch), context.arena(), [&](const Datum& item) {
      const Datum scalar = as_scalar(item, context.arena());
      if (sorts_before(scalar, key, ascending_)) key = scalar;
    });
    if (may_lead(key)) admit({Context::hold(key, arena_), Context::hold(row, arena_)});
  }

  void merge(Collector& part, Context& context) override {
    auto& other = static_cast<Leaders&>(part);
    other.sort();
    for (const auto& [key, row] : other.entries_) {
      if (may_lead(key)) admit({Context::hold(key, arena_), context.detach_row(row, arena_, false)});
    }
  }

  std::vector<Datum> rows() override {
    sort();
    std::vector<Datum> rows(entries_.size());
    std::ranges::transform(entries_, rows.begin(), &Entry::row);
    return rows;
  }

 private:
  struct Entry {
    Datum key;
    Datum row;
  };

  bool may_lead(const Datum& key) const {
    return count_ > 0 && (!full_ || sorts_before(key, entries_[count_ - 1].key, ascending_));
  }

  void admit(const Entry& entry) {
    entries_.push_back(entry);
    if (entries_.size() / 2 < count_) return;
    sort();
    full_ = true;
    spare_.clear();
    for (auto& [key, row] : entries_) {
      key = Context::hold(key, spare_);
      row = Context::hold(row, spare_);
    }
    std::swap(arena_, spare_);
  }

  void sort() {
    std::ranges::stable_sort(
        entries_, [&](const Entry& left, const Entry& right) { return sorts_before(left.key, right.key, ascending_); });
    if (entries_.size() > count_) entries_.resize(count_);
  }

  std::size_t count_;
  bool ascending_;
  bool full_ = false;  // The first `count_` entries are in order.
  std::vector<Entry> entries_;
  Arena spare_;
};

class Top : public Operation {
 public:
  explicit Top(Arguments& arguments) {
    const Expression count = arguments.require("n");
    const Datum number = Datum::of(count.literal);
    if (number.kind() != Datum::Kind::integer || number.integer() < 0)
      arguments.fail(count.place, "expected a number of rows");
    count_ = static_cast<std::size_t>(number.integer());
    by_ = arguments.take("by").value_or(arguments.implied());
    if (const std::optional<Expression> ascending = arguments.take("asc")) {
      const bool* truth = std::get_if<bool>(&ascending->literal.value);
      if (truth == nullptr) arguments.fail(ascending->place, "expected true or false");
      ascending_ = *truth;
    }
  }

  Bound bind(const Binding& binding) const override {
    Term by = bind_argument(by_, binding);
    if (by.kind == Term::Kind::path && by.moves.empty() && by.shape.kind == Shape::Kind::structure) {
      by_.place.fail("say what to sort by, as in top(10, by=duration)");
    }
    return {{std::move(by)}, binding.row};
  }

  std::unique_ptr<Collector> collector() const override { return std::make_unique<Leaders>(count_, ascending_); }

 private:
  std::size_t count_ = 0;
  Expression by_;
  bool ascending_ = false;
};

}  // namespace

std::unique_ptr<Operation> make_top(Arguments& arguments) { return std::make_unique<Top>(arguments); }

}  // namespace jfr::query
