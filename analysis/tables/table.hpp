#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "filters/jfrpath/datum.hpp"
#include "libjfr/encoding/text_hash.hpp"

namespace jfr::tables {

// Null, a boolean, text, or an integer or a real with its unit. It does not own its text.
using Cell = jfrpath::Datum;
// A cell, and the name of its column.
using NamedCell = jfrpath::Member;
// The rows of one result need not have the same columns. A cell that a row lacks is null.
using Row = std::span<const NamedCell>;

class Sink;

// The names of columns, in the order in which they first come.
class Columns {
 public:
  const std::vector<std::string>& names() const { return names_; }
  std::size_t size() const { return names_.size(); }

  // Adds a name that is new. `likely` is tried first.
  std::size_t index_of(std::string_view name, std::size_t likely = 0);

 private:
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, std::size_t, TextHash, std::equal_to<>> indexes_;
};

// Rows in memory. It keeps copies of their texts.
class Table {
 public:
  Table() = default;
  explicit Table(std::initializer_list<std::string_view> columns);

  // A cell for each column, in order.
  void add_row(std::initializer_list<Cell> cells) { add_row(std::span(cells.begin(), cells.size())); }
  void add_row(std::span<const Cell> cells);
  // New names become columns.
  void add_named(Row row);
  void add_column(std::string_view name) { columns_.index_of(name); }

  const std::vector<std::string>& columns() const { return columns_.names(); }
  void rename(std::size_t column, std::string_view name);
  std::size_t size() const { return rows_.size(); }
  Cell at(std::size_t row, std::size_t column) const {
    return column < rows_[row].size() ? rows_[row][column] : Cell();
  }
  // Null if there is no such column.
  Cell at(std::size_t row, std::string_view column) const;

  // The first rows, and what ends the result.
  void write(Sink& sink, std::size_t limit = SIZE_MAX) const;

 private:
  Columns columns_;
  std::vector<std::span<const Cell>> rows_;
  jfrpath::Arena arena_;
};

}  // namespace jfr::tables
