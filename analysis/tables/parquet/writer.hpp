#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/tables/parquet/pages.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::tables {

// Writes one table as Parquet files. Names that differ only in case get a number, since Spark would confuse them.
class ParquetWriter {
 public:
  // Opens the file with that number, from 0. A new one is begun after about a gigabyte.
  using Opener = std::function<std::unique_ptr<Output>(std::size_t number)>;

  ParquetWriter(const Column& schema, Opener open);

  // Rows wait in memory until there are enough for a row group.
  void append(const Batch& rows);
  std::size_t waiting_bytes() const { return waiting_bytes_; }
  // Makes a row group of those that wait.
  void flush();
  // Completes the files, of which there is at least one, and commits them.
  void commit();

 private:
  struct Leaf {
    ColumnType type;
    Levels deepest;
    std::vector<std::string> path;
  };

  void describe(const Column& column, Leaf place);
  void describe_members(const Column& column, const Leaf& place);
  void put_column_chunk(const Leaf& leaf, const ColumnChunk& chunk);
  void write(std::string_view bytes);
  void end_file();

  Opener open_;
  std::vector<Leaf> leaves_;
  Buffer schema_;  // As the footer has it, like `row_groups_`.
  std::size_t schema_elements_ = 0;
  Batch waiting_;
  std::size_t waiting_bytes_ = 0;

  std::vector<std::unique_ptr<Output>> files_;
  // Of the last, while it is being written.
  std::size_t offset_ = 0;
  std::size_t rows_ = 0;
  Buffer row_groups_;
  std::size_t row_group_count_ = 0;
};

}  // namespace jfr::tables
