#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/query/operation.hpp"
#include "libjfr/reading/metadata_memo.hpp"

namespace jfr::query {

using Operations = std::span<const Operation* const>;

// A path and the operations after it, bound to one shape of row.
class Route {
 public:
  // With `whole_arrays`, a path that ends at an array gives it as one row.
  Route(const jfrpath::Path& path, bool whole_arrays, Operations operations, const Binding& binding);

  bool yields_rows() const { return !path_.absent(); }
  const Shape& result() const { return bound_.empty() ? result_ : bound_.back().result; }
  const Bound& bound(std::size_t operation) const { return bound_[operation]; }

  // Calls `emit` with what the path and `changes`, which are the first of the operations, make of a row.
  template <class Take>
  void send(const Datum& row, Operations changes, RowContext& context, Take emit) const {
    const auto pass_on = [&](Datum item) {
      if (item.is_null()) return;
      for (std::size_t at = 0; at < changes.size(); ++at) {
        if (!changes[at]->change(bound_[at], item, context)) return;
      }
      emit(item);
    };
    const Datum found = path_.moves.empty() ? row : path_.value(row, context.scratch);
    whole_arrays_ ? pass_on(found) : for_each_item(found, context.arena(), pass_on);
  }

 private:
  Term path_;
  bool whole_arrays_;
  Shape result_;
  std::vector<Bound> bound_;
};

// How the events or constants of each chunk go through a query. Thread-safe.
class Routing {
 public:
  // By type index; none for types that give no rows.
  using Routes = std::vector<std::optional<Route>>;

  Routing(const jfrpath::Selector& selector, bool whole_arrays, Operations operations);

  std::shared_ptr<const Routes> routes(const Metadata& metadata);

  bool reads_constants() const { return selector_.root == jfrpath::Root::constants; }
  // The operations before the first that collects.
  Operations changes() const { return operations_.first(changes_); }
  const Operation* collecting() const { return changes_ < operations_.size() ? operations_[changes_] : nullptr; }

  const jfrpath::NameCheck& names() const { return names_; }

 private:
  Routes bind(const Metadata& metadata);

  const jfrpath::Selector& selector_;
  bool whole_arrays_;
  Operations operations_;
  std::size_t changes_;
  jfrpath::NameCheck names_;
  MetadataMemo<Routes> memo_;
};

// Calls `visit(route, row)` for each entry of the routed pools that is not shadowed.
void for_each_constant_row(const Chunk& chunk, const Routing::Routes& routes, RowContext& context,
                           absl::FunctionRef<void(const Route&, const Datum&)> visit);

}  // namespace jfr::query
