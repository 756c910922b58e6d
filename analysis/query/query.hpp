#pragma once

#include <memory>
#include <vector>

#include "analysis/query/operation.hpp"
#include "analysis/query/recordings.hpp"
#include "analysis/query/row_writer.hpp"

namespace jfr::query {

class Catalog;
struct Run;

// Rows that have left their chunks, with the memory that they are in.
struct Rows {
  // Copies the members.
  void add(std::initializer_list<Member> members);
  void write(RowWriter& writer, std::size_t limit) const;

  std::size_t count = 0;
  std::vector<Datum> first;  // Perhaps not all.
  Arena arena;
};

// A query that has been parsed and checked as far as it can be without a recording. It runs once.
class Query {
 public:
  // Throws QueryError.
  explicit Query(std::string_view text);
  Query(const Query&) = delete;
  ~Query();

  const jfrpath::Query& syntax() const { return syntax_; }

  // Returns how many rows were written.
  std::size_t write(Recordings& recordings, RowWriter& writer, std::size_t limit = SIZE_MAX);
  // Counts the rows, and keeps the first `most` with all their fields. Structs within them have what `reach` names.
  Rows keep(Recordings& recordings, std::size_t most, const Reach& reach = {});
  // Only looks for mistaken names, given all the metadata of the recordings.
  void check(Recordings& recordings, std::span<const std::shared_ptr<const Metadata>> metadata);

 private:
  void add(std::unique_ptr<Operation> operation);
  bool gives_events_of_many_types() const;
  bool whole_arrays() const;
  void prepare(Run& run);
  std::vector<Datum> collected_rows(Run& run, RowWriter* writer);
  std::vector<Datum> catalog_rows(Run& run, RowWriter* writer);
  std::vector<Datum> finish(std::vector<Datum> rows, std::size_t first_operation, Run& run);

  jfrpath::Query syntax_;
  std::vector<std::unique_ptr<Operation>> owned_;
  std::vector<const Operation*> operations_;
  Reach reach_;

  // What the rows of the result point into.
  std::unique_ptr<Catalog> catalog_;
  std::vector<std::unique_ptr<Collector>> collectors_;
  Context context_{reach_};
};

}  // namespace jfr::query
