#include "analysis/query/projection.hpp"

namespace jfr::query {
namespace {

using jfrpath::Step;

constexpr std::size_t no_parent = SIZE_MAX;

}  // namespace

Projection::Projection(const std::vector<jfrpath::Argument>& fields, const std::string& prefix) {
  for (const auto& [value, alias, hidden] : fields) {
    if (alias.empty() && value.kind == Expression::Kind::path) {
      add_path(value, prefix);
    } else {
      nodes_[child(no_parent, prefix + (alias.empty() ? std::string(value.place.text()) : alias), value)].whole = true;
    }
  }
}

// A node for each step, together with the predicates that follow it.
void Projection::add_path(const Expression& path, const std::string& prefix) {
  std::size_t node = no_parent;
  for (auto step = path.path.begin(); step != path.path.end();) {
    const auto end =
        std::find_if(step + 1, path.path.end(), [](const Step& next) { return next.kind != Step::Kind::predicate; });
    jfrpath::Place place = step->place;
    place.size = (end - 1)->place.offset + (end - 1)->place.size - place.offset;
    node = child(node, (node == no_parent ? prefix : "") + step->name,
                 {.kind = Expression::Kind::path, .place = place, .path = {step, end}});
    step = end;
  }
  nodes_[node].whole = true;
}

std::size_t Projection::child(std::size_t parent, const std::string& name, Expression from_parent) {
  std::vector<std::size_t>& siblings = parent == no_parent ? outermost_ : nodes_[parent].children;
  for (const std::size_t sibling : siblings) {
    if (nodes_[sibling].name != name) continue;
    if (nodes_[sibling].from_parent.place.text() == from_parent.place.text()) return sibling;
    from_parent.place.fail("another column has this name; give one of them its own with `as`");
  }
  siblings.push_back(nodes_.size());
  nodes_.push_back({name, std::move(from_parent)});
  return nodes_.size() - 1;
}

bool Projection::picks_elements(const Node& node) const {
  return std::ranges::any_of(node.children,
                             [&](std::size_t at) { return nodes_[at].from_parent.path[0].kind != Step::Kind::field; });
}

Shape Projection::bind(const Binding& binding, std::vector<Term>& terms) const {
  terms.resize(terms.size() + nodes_.size());
  return bind(outermost_, binding, std::span(terms).last(nodes_.size()));
}

Shape Projection::bind(const std::vector<std::size_t>& nodes, const Binding& binding, std::span<Term> terms) const {
  Shape all{.kind = Shape::Kind::structure};
  for (const std::size_t at : nodes) {
    const Node& node = nodes_[at];
    terms[at] = bind_value(node.from_parent, binding.row, binding.check);
    Shape shape = terms[at].shape;
    if (!node.children.empty()) {
      const bool each = shape.array && !picks_elements(node);
      Shape narrow = bind(node.children, {each ? shape.element() : shape, binding.check}, terms);
      narrow.array = each;
      if (!node.whole) shape = std::move(narrow);
    }
    all.members.push_back({node.name, std::move(shape)});
  }
  return all;
}

std::span<const Member> Projection::members(std::span<const Term> terms, const Datum& row, RowContext& context) const {
  return members(outermost_, terms, row, context);
}

std::span<const Member> Projection::members(const std::vector<std::size_t>& nodes, std::span<const Term> terms,
                                            const Datum& parent, RowContext& context) const {
  const std::span<Member> members = context.arena().array<Member>(nodes.size());
  std::ranges::transform(nodes, members.begin(), [&](std::size_t at) {
    const Node& node = nodes_[at];
    const Datum value = terms[at].value(parent, context.scratch);
    return Member{node.name, node.whole ? value : narrowed(node, terms, value, context)};
  });
  return members;
}

// A null struct keeps its members, so that all rows have the same columns.
Datum Projection::narrowed(const Node& node, std::span<const Term> terms, const Datum& value,
                           RowContext& context) const {
  Arena& arena = context.arena();
  const auto object_of = [&](const Datum& parent) {
    return Datum::object(arena.make(Object{members(node.children, terms, parent, context)}));
  };
  if (picks_elements(node)) return object_of(value);
  if (value.is_null() && terms[&node - nodes_.data()].shape.array) return {};
  if (!value.is_array()) return object_of(value);
  const std::span<Datum> items = arena.array<Datum>(value.array_size());
  auto next = items.begin();
  for_each_item(value, arena, [&](const Datum& item) { *next++ = object_of(item); });
  return Datum::list(items);
}

}  // namespace jfr::query
