#pragma once

#include <atomic>
#include <vector>

#include "analysis/query/row_context.hpp"
#include "analysis/tables/sinks.hpp"

namespace jfr::query {

// A row as cells, valid until the context's arena is cleared. What select() has nested is spread out, with names such
// as `eventThread.javaName`, and any other struct or array is its name, cut to `widest` columns unless that is 0.
tables::Row cells_of(const Datum& row, RowContext& context, std::size_t widest = 0);

// The names of the cells of such rows.
void for_each_column(const Shape& row, absl::FunctionRef<void(const std::string&)> visit);

// Indented, with structs opened to `depth` levels.
std::unique_ptr<tables::Sink> tree_sink(tables::Sink::Print print, std::size_t depth);

// The rows on their way to a sink, as many as the limit allows.
class Outlet {
 public:
  Outlet(tables::Sink& sink, std::size_t limit) : sink_(sink), room_(limit) {}

  // On any thread.
  void encode(Buffer& rows, const Datum& row, RowContext& context) const;
  bool full() const { return room_ == 0; }

  // The rest is in order.
  void expect(const Shape& row);
  void write(std::string_view rows);
  // Encodes a row, and writes when enough have gathered. Says whether there is room for more.
  bool put(const Datum& row, RowContext& context);
  void flush();
  // Ends the result, and returns how many more rows the limit would have allowed.
  std::size_t finish();

 private:
  tables::Sink& sink_;
  std::atomic<std::size_t> room_;
  Buffer pending_;
};

}  // namespace jfr::query
