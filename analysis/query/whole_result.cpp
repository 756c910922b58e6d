// The operators that must see every row before they can pass on one, and keep their order: share and latest.

#include <absl/container/flat_hash_map.h>

#include "analysis/query/aggregates.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

// Holds each row with the values of the operation's two terms.
class HeldRows : public Collector {
 public:
  void add(const Bound& bound, const Datum& row, RowContext& context) final {
    const auto held = [&](std::size_t term) {
      if (term >= bound.terms.size()) return Datum();
      return RowContext::hold(as_scalar(bound.terms[term].value(row, context.scratch), context.arena()), arena_);
    };
    rows_.push_back({RowContext::hold(row, arena_), held(0), held(1)});
  }

  void merge(Collector& part, RowContext& context) final {
    for (const auto& [row, value, key] : static_cast<HeldRows&>(part).rows_) {
      rows_.push_back(
          {context.detach_row(row, arena_, true), RowContext::hold(value, arena_), RowContext::hold(key, arena_)});
    }
  }

 protected:
  struct Held {
    Datum row;
    Datum value;
    Datum key;
  };

  std::vector<Held> rows_;
};

class Share : public Operation {
 public:
  explicit Share(Expression value) : value_(std::move(value)) {}

 private:
  struct Rows : HeldRows {
    void emit_rows(RowContext& context, Emit emit) override {
      double total = 0;
      for (const Held& held : rows_) total += held.value.is_number() ? held.value.number() : 0;
      for (const auto& [row, value, key] : rows_) {
        context.arena().clear();
        const Member share{
            "share", value.is_number() && total != 0 ? Datum::real(value.number() / total, Unit::fraction) : Datum()};
        if (!emit(with(share, row, context.arena()))) return;
      }
    }

    // After the members that are shown.
    static Datum with(const Member& added, const Datum& row, Arena& arena) {
      if (row.kind() != Datum::Kind::object) return make_object({{"value", row}, added}, arena);
      const Object& object = row.object();
      std::vector<Member> members(object.members.begin(), object.members.end());
      members.insert(members.end() - static_cast<std::ptrdiff_t>(object.hidden), added);
      return make_object(members, arena, {.hidden = object.hidden, .base = object.base, .recording = object.recording});
    }
  };

  Bound bind(const Binding& binding) const override {
    if (binding.row.type != nullptr) value_.place.fail("share needs rows that groupBy or select has made");
    Bound bound{{bind_number(value_, binding)}, binding.row};
    if (binding.row.kind != Shape::Kind::structure && binding.row.kind != Shape::Kind::unknown) {
      bound.result = {.kind = Shape::Kind::structure, .members = {{"value", binding.row}}};
    }
    bound.result.members.push_back({"share", {.kind = Shape::Kind::number, .unit = Unit::fraction}});
    return bound;
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Rows>(); }

  Expression value_;
};

class Latest : public Operation {
 public:
  Latest(Expression time, std::optional<Expression> key) : time_(std::move(time)), key_(std::move(key)) {}

 private:
  struct Rows : HeldRows {
    void emit_rows(RowContext& context, Emit emit) override {
      absl::flat_hash_map<std::string, Datum> latest;
      const auto latest_for = [&](const Held& held) -> Datum& {
        context.arena().clear();
        return latest[std::string(label(held.key, context.arena()))];
      };
      for (const Held& held : rows_) {
        if (Datum& time = latest_for(held); sorts_before(held.value, time, false)) time = held.value;
      }
      for (const Held& held : rows_) {
        if (compare(held.value, latest_for(held)) == 0 && !emit(held.row)) return;
      }
    }
  };

  Bound bind(const Binding& binding) const override {
    Bound bound{{bind_argument(time_, binding)}, binding.row};
    if (key_) bound.terms.push_back(bind_argument(*key_, binding));
    return bound;
  }
  std::unique_ptr<Collector> collector() const override { return std::make_unique<Rows>(); }

  Expression time_;
  std::optional<Expression> key_;
};

}  // namespace

std::unique_ptr<Operation> make_share(Arguments& arguments) {
  return std::make_unique<Share>(arguments.take("path").value_or(arguments.implied()));
}

std::unique_ptr<Operation> make_latest(Arguments& arguments) {
  std::optional<Expression> key = arguments.named("per");
  return std::make_unique<Latest>(arguments.take("path").value_or(arguments.implied_field("startTime")),
                                  std::move(key));
}

}  // namespace jfr::query
