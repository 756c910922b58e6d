#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "analysis/query/passes.hpp"

namespace jfr::query {

// Rows that have left their chunks, with the memory that they are in.
struct Rows {
  // With a column for each cell that any of the first rows has. Structs are their names.
  tables::Table table() const;

  std::size_t count = 0;
  std::vector<Datum> first;  // Perhaps not all.
  Arena arena;
};

struct Answer {
  Rows rows;
  // A QueryError, or null. If it is about a name that nothing has, the rows are as if that were null everywhere.
  std::exception_ptr mistake;
  std::vector<std::string> origin;  // Of samples: which events they are, and from which recordings.
};

// A query that has been parsed and checked as far as it can be without a recording. It runs once.
class Query {
 public:
  // Throws QueryError.
  explicit Query(std::string_view text);
  Query(const Query&) = delete;

  const jfrpath::Query& syntax() const { return syntax_; }

  // Returns how many rows were written. `order` is that of events which no operator collects.
  std::size_t write(Recordings& recordings, tables::Sink& sink, std::size_t limit = SIZE_MAX,
                    EventOrder order = EventOrder::file);
  // Counts the rows, and keeps the first `most` with all their fields. Structs within them have what `reach` names.
  Rows keep(Recordings& recordings, std::size_t most, const Reach& reach = {});
  // Only looks for mistaken names, given all the metadata of the recordings.
  void check(Recordings& recordings, std::span<const std::shared_ptr<const Metadata>> metadata);

  // Runs them all on one reading of the recordings, after one other if any has a join, and keeps the first `most` rows.
  // A profiler can share the reading, unless a query is about samples.
  static std::vector<Answer> answer_all(Recordings& recordings, std::span<Query* const> queries,
                                        profiles::Profiler* profiler = nullptr, std::size_t most = SIZE_MAX);

 private:
  using Source = absl::FunctionRef<void(RowContext&, Emit)>;

  void add(std::unique_ptr<Operation> operation);
  void add_labels(bool several_recordings);
  bool whole_arrays() const;
  std::unique_ptr<Harvest> harvest(const Recordings& recordings);
  static std::vector<std::exception_ptr> meet_prerequisites(Recordings& recordings, std::span<Query* const> queries);
  static void reap_all(Recordings& recordings, std::span<Query* const> queries, std::span<Harvest* const> harvests,
                       profiles::Profiler* profiler);
  void finish(Harvest& harvest, Emit emit);
  void send(std::span<const Datum> rows, const Shape& shape, const jfrpath::Path& path, jfrpath::NameCheck& names,
            Outlet* outlet, Emit emit);
  void pass_on(Source source, std::size_t first_operation, Emit emit);

  jfrpath::Query syntax_;
  std::vector<std::unique_ptr<Operation>> owned_;
  std::vector<const Operation*> operations_;
  Reach reach_;
  RowContext context_{reach_};
};

// The same for texts. One that cannot be parsed throws.
std::vector<Answer> answer_all(Recordings& recordings, std::span<const std::string> texts,
                               profiles::Profiler* profiler = nullptr);

}  // namespace jfr::query
