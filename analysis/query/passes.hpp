#pragma once

#include <atomic>

#include "analysis/query/plan.hpp"
#include "analysis/query/recordings.hpp"
#include "analysis/query/row_writer.hpp"

namespace jfr::query {

// The rows on their way out, as many as the limit allows.
class Outlet {
 public:
  Outlet(RowWriter& writer, std::size_t limit) : writer_(writer), room_(limit) {}

  // On any thread.
  void encode(Buffer& rows, const Datum& row, Context& context) const {
    put_piece(rows, [&] { writer_.encode(rows, row, context); });
  }
  bool full() const { return room_ == 0; }

  // In order.
  void write(std::string_view rows);
  // Encodes a row, and writes when enough have gathered. flush() writes the rest.
  void put(const Datum& row, Context& context);
  void flush();
  // Rows that have left their chunks.
  void put_all(std::span<const Datum> rows);
  // Ends the result, and returns how many more rows the limit would have allowed.
  std::size_t finish();

 private:
  RowWriter& writer_;
  std::atomic<std::size_t> room_;
  Buffer pending_;
};

// What the passes of one query share.
struct Run {
  Recordings& recordings;
  const Reach& reach;
  JsonFormat json{{}};
};

// Reads metadata until every name in the plan has been found, or with `to_the_end` all of it. Throws QueryError if one
// is not. The writer learns the shapes of the rows.
void survey(Run& run, Plan& plan, RowWriter& writer, bool to_the_end);

// For a plan that collects nothing.
void stream(Run& run, Plan& plan, Outlet& outlet);

// For a plan that does. `writer`, if there is one, learns the shapes of the final rows.
std::unique_ptr<Collector> collect(Run& run, Plan& plan, bool last_reading, RowWriter* writer = nullptr);

}  // namespace jfr::query
