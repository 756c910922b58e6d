#include "analysis/tables/table.hpp"

#include "analysis/tables/sinks.hpp"

namespace jfr::tables {

std::size_t Columns::index_of(std::string_view name, std::size_t likely) {
  if (likely < names_.size() && names_[likely] == name) return likely;
  if (const auto known = indexes_.find(name); known != indexes_.end()) return known->second;
  names_.emplace_back(name);
  return indexes_[names_.back()] = names_.size() - 1;
}

Table::Table(std::initializer_list<std::string_view> columns) {
  for (const std::string_view name : columns) add_column(name);
}

void Table::add_row(std::span<const Cell> cells) {
  const std::span<Cell> copies = arena_.array<Cell>(cells.size());
  std::ranges::transform(cells, copies.begin(), [&](const Cell& cell) {
    return cell.kind() == Cell::Kind::text ? Cell::text(arena_.copy(cell.text())) : cell;
  });
  rows_.emplace_back(copies);
}

void Table::add_named(Row row) {
  std::vector<Cell> cells;
  for (const auto& [name, cell] : row) {
    const std::size_t column = columns_.index_of(name, cells.size());
    cells.resize(std::max(cells.size(), column + 1));
    cells[column] = cell;
  }
  add_row(cells);
}

void Table::rename(std::size_t column, std::string_view name) {
  Columns renamed;
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    if (renamed.index_of(at == column ? name : columns()[at]) != at) throw Error("two columns have the same name");
  }
  columns_ = std::move(renamed);
}

Cell Table::at(std::size_t row, std::string_view column) const {
  return at(row, static_cast<std::size_t>(std::ranges::find(columns(), column) - columns().begin()));
}

void Table::write(Sink& sink, std::size_t limit) const {
  for (const std::string& name : columns()) sink.expect_column(name);
  sink.expect_no_more();
  std::vector<NamedCell> cells(columns_.size());
  Buffer encoded;
  for (std::size_t row = 0; row < std::min(size(), limit); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = {columns()[column], at(row, column)};
    encoded.clear();
    sink.encode(encoded, cells);
    sink.write(encoded.text());
  }
  sink.finish();
  sink.flush();
}

}  // namespace jfr::tables
