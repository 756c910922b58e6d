#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "analysis/query/row_writer.hpp"

namespace jfr::query {

// Encodes a row for a table or for CSV, as a name and a cell for each column. What select() has nested is spread out,
// with names such as `eventThread/javaName`.
using PutCell = void (*)(Buffer& out, const Datum& value, Arena& arena);
void encode_cells(Buffer& out, const Datum& row, Context& context, PutCell put_cell);

// The columns of a result, in the order in which they first come.
class Columns {
 public:
  const std::vector<std::string>& names() const { return names_; }

  void add(const Shape& row);
  // An encoded row's cells by column, with empty ones where it has none. New names become columns.
  void spread(std::string_view encoded_row, std::vector<std::string_view>& cells);

 private:
  void add(const std::string& prefix, const Shape& shape);
  std::size_t index_of(std::string_view name);

  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, std::size_t> indexes_;
};

}  // namespace jfr::query
