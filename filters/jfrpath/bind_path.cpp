// Turns the steps of a path into moves.

#include <fmt/format.h>

#include "filters/jfrpath/moves.hpp"

namespace jfr::jfrpath {
namespace {

const Shape nothing{.kind = Shape::Kind::absent};

Shape shape_after(const Move& move) {
  if (move.derived == Derived::end_time) return {.kind = Shape::Kind::number, .unit = Unit::timestamp};
  return move.kind == Move::Kind::derived ? Shape{.kind = Shape::Kind::text} : Shape::of(*move.field);
}

class PathBinder {
 public:
  PathBinder(const Shape& row, NameCheck& check) : term_{.kind = Term::Kind::path, .shape = row}, check_(check) {}

  void add(const Step& step) {
    if (step.kind == Step::Kind::field) {
      add_field(step);
    } else if (step.kind == Step::Kind::predicate) {
      term_.moves.push_back({.kind = Move::Kind::filter});
      term_.moves.back().filter.push_back(bind_condition(step.predicate.front(), term_.shape.element(), check_));
    } else {
      add_elements(step);
    }
  }

  const Shape& shape() const { return term_.shape; }

  Term finish() && {
    term_.shape.array |= term_.through_array;
    return std::move(term_);
  }

 private:
  void add_field(const Step& step) {
    Shape& shape = term_.shape;
    if (shape.kind == Shape::Kind::unknown || term_.absent()) {
      return go({.may_name_itself = !term_.absent(), .name = step.name}, shape.element());
    }
    const Type* owner = shape.struct_type();
    if (const Shape* member = shape.member(step.name)) {
      go({.name = step.name}, *member);
    } else if (shape.type != nullptr && shape.type->simple && shape.type->fields.front().name == step.name) {
      shape.type = shape.type->fields.front().type;
    } else if (auto move = owner == nullptr ? std::nullopt : field_move(*owner, step.name)) {
      const Shape next = shape_after(*move);
      go(std::move(*move), next);
    } else if (!names_the_row(step)) {
      const std::vector<std::string> names = shape.names();
      check_.misfits(step.place,
                     fmt::format("there is no field {}{}", step.name, names.empty() ? " in a plain value" : ""), names);
      return go({.name = step.name}, nothing);
    }
    check_.fits(step.place);
  }

  // Not for an event: among many types, those without a `value` field must give nothing.
  bool names_the_row(const Step& step) const {
    const Type* type = term_.shape.type;
    return step.name == "value" && term_.moves.empty() && (type == nullptr || !type->is_event);
  }

  void add_elements(const Step& step) {
    Shape next = term_.shape;
    if (const Shape* selected = next.member(step.name)) {
      next = Shape(*selected);
    } else if (next.array || next.kind == Shape::Kind::unknown) {
      check_.fits(step.place);
      next.array = step.kind == Step::Kind::slice;
    } else if (!term_.absent()) {
      check_.misfits(step.place, "an index needs an array before it; to divide, put spaces around the /");
      next = nothing;
    }
    term_.moves.push_back({.kind = step.kind == Step::Kind::index ? Move::Kind::index : Move::Kind::slice,
                           .name = step.name,
                           .first = step.first,
                           .last = step.last});
    term_.shape = std::move(next);
  }

  void go(Move move, Shape next) {
    term_.through_array |= term_.shape.array;
    term_.moves.push_back(std::move(move));
    term_.shape = std::move(next);
  }

  Term term_;
  NameCheck& check_;
};

}  // namespace

Term bind_path(std::span<const Step> path, const Shape& row, NameCheck& check) {
  PathBinder binder(row, check);
  for (const Step& step : path) binder.add(step);
  return std::move(binder).finish();
}

Crossing first_crossing(std::span<const Step> path, const Type& row) {
  NameCheck ignored;
  PathBinder binder(Shape::of(row), ignored);
  const Type* pool = nullptr;
  for (const Step& step : path) {
    const Type* owner = binder.shape().struct_type();
    if (step.kind == Step::Kind::field && owner != nullptr) {
      const std::optional<Move> move = field_move(*owner, step.name);
      if (move && pool != nullptr) return {&step, pool};
      if (move && move->kind == Move::Kind::field && move->field->pooled) pool = move->field->type;
    }
    binder.add(step);
  }
  return {};
}

}  // namespace jfr::jfrpath
