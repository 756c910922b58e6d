#include "analysis/tables/schema.hpp"

#include <algorithm>

#include "analysis/tables/table.hpp"

namespace jfr::tables {

void widen(Column& column, const Column& other) {
  using enum ColumnType;
  const auto [low, high] = std::minmax({column.type, other.type});
  if (low != high) {
    column.members.clear();
    column.type = low >= integer && high <= wide_integer ? wide_integer
                  : low == float32 && high == float64    ? high
                                                         : text;
    return;
  }
  if (column.members == other.members) return;
  Columns names;
  for (const Column& member : column.members) names.index_of(member.name);
  for (const Column& member : other.members) {
    const std::size_t at = names.index_of(member.name);
    at < column.members.size() ? widen(column.members[at], member) : column.members.push_back(member);
  }
}

std::size_t count_leaves(const Column& column) {
  std::size_t count = column.type < ColumnType::structure ? 1 : 0;
  for (const Column& member : column.members) count += count_leaves(member);
  return count;
}

}  // namespace jfr::tables
