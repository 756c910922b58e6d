#pragma once

#include <map>
#include <string>
#include <vector>

#include "libjfr/export/json_layout.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr {

// Finds the tables of a recording before a row is written. A header cannot be taken back, and a type can have more
// fields in a later chunk, where recordings of different JVMs are joined.
class CsvSurvey : public Pass {
 public:
  using Columns = std::map<std::string, std::vector<std::string>, std::less<>>;

  // With `one_table`, wanted events of several types are an error.
  CsvSurvey(Treatment treatment, JsonOptions options, bool one_table)
      : treatment_(std::move(treatment)), options_(std::move(options)), one_table_(one_table) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override;
  void end() override;

  // By type name, for the types with wanted events. If there is none, but just one type is wanted, that one.
  const Columns& columns() const { return columns_; }

 private:
  class Task;

  Treatment treatment_;
  JsonOptions options_;
  bool one_table_;
  Columns columns_;
  Columns without_events_;  // The first two.
};

}  // namespace jfr
