#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "analysis/query/context.hpp"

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

// Gathers rows. There is one for each slice, and one that those are merged into, in file order.
class Collector {
 public:
  virtual ~Collector() = default;

  // What it keeps may refer to the row's chunk.
  virtual void add(const Bound& bound, const Datum& row, Context& context) = 0;
  // `part` is of the same class, and its chunk is still there. What is kept now must outlive that chunk.
  virtual void merge(Collector& part, Context& context) = 0;
  // Once, at the end. They live as long as the collector.
  virtual std::vector<Datum> rows() = 0;

 protected:
  Arena arena_;
};

// An operator of a query. It either changes each row by itself, or collects them all.
class Operation {
 public:
  // Runs `operation`, which collects, over other rows of the same recordings.
  using Gather = std::function<std::unique_ptr<Collector>(const jfrpath::Selector& rows, const Operation& operation)>;

  virtual ~Operation() = default;

  virtual Bound bind(const Binding& binding) const = 0;

  // Returns whether the row goes on. From many threads at once.
  virtual bool change(const Bound& /*bound*/, Datum& /*row*/, Context& /*context*/) const { return true; }
  // Null if the operation changes rows.
  virtual std::unique_ptr<Collector> collector() const { return nullptr; }

  // Before any row arrives.
  virtual void prepare(const Gather& /*gather*/) {}
};

// Throws QueryError.
std::unique_ptr<Operation> make_operation(const jfrpath::Operator& syntax);

// For help and completion.
struct OperatorInfo {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::unique_ptr<Operation> (*make)(class Arguments& arguments);
};
std::span<const OperatorInfo> operators();

}  // namespace jfr::query
