#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <vector>

#include "analysis/query/row_context.hpp"

namespace jfr::query {

// An operation's expressions, bound to one shape of row.
struct Bound {
  std::vector<Term> terms;
  Shape result;
};

struct Binding {
  const Shape& row;
  jfrpath::NameCheck& check;
  const Metadata* metadata = nullptr;  // Null for rows that have left their chunks.
};

// Takes a row, which need not outlive the call, and says whether more are wanted.
using Emit = absl::FunctionRef<bool(const Datum& row)>;

// Gathers rows. There is one for each slice, and one that those are merged into, in file order.
class Collector {
 public:
  virtual ~Collector() = default;

  // What it keeps may refer to the row's chunk.
  virtual void add(const Bound& bound, const Datum& row, RowContext& context) = 0;
  // `part` is of the same class, and its chunk is still there. What is kept now must outlive that chunk.
  virtual void merge(Collector& part, RowContext& context) = 0;
  // Whether later rows can make no difference.
  virtual bool satisfied() const { return false; }
  // Once, at the end. It clears the context's arena before each row.
  virtual void emit_rows(RowContext& /*context*/, Emit /*emit*/) {}

 protected:
  Arena arena_;
};

// An operator of a query. It either changes each row by itself, or collects them all.
class Operation {
 public:
  // An operation that must first collect other rows of the same recordings.
  struct Prerequisite {
    const jfrpath::Selector& rows;
    const Operation& collecting;
  };

  virtual ~Operation() = default;

  virtual Bound bind(const Binding& binding) const = 0;

  // Returns whether the row goes on. From many threads at once.
  virtual bool change(const Bound& /*bound*/, Datum& /*row*/, RowContext& /*context*/) const { return true; }
  // Null if the operation changes rows.
  virtual std::unique_ptr<Collector> collector() const { return nullptr; }
  // Whether what a collector holds can grow with the rows that it is given.
  virtual bool holds_rows() const { return true; }

  virtual std::optional<Prerequisite> prerequisite() const { return std::nullopt; }
  // What that has collected, before any row arrives.
  virtual void supply(std::unique_ptr<Collector> /*collected*/) {}
};

// Throws QueryError.
std::unique_ptr<Operation> make_operation(const jfrpath::Operator& syntax);

// For help and completion.
struct OperatorInfo {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::unique_ptr<Operation> (*make)(class Arguments& arguments);
  bool keeps_rows = false;  // Its rows are some of those that it is given.
  bool reads_stacks = false;
};
std::span<const OperatorInfo> operators();
// Throws QueryError.
const OperatorInfo& operator_called(const jfrpath::Operator& syntax);

}  // namespace jfr::query
