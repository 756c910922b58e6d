#pragma once

// The typed and nested columns of a stored table.

#include <cstdint>
#include <string>
#include <vector>

namespace jfr::tables {

enum class ColumnType : std::uint8_t {
  boolean,
  integer,
  unsigned_integer,
  wide_integer,  // Holds both of those.
  key,           // An integer that stands for a row of another table.
  float32,
  float64,
  timestamp,
  text,
  structure,
  list,
};

// Any value can be null. A table's schema is a structure.
struct Column {
  bool operator==(const Column&) const = default;

  std::string name;
  ColumnType type = ColumnType::structure;
  std::vector<Column> members;  // Of a structure; of a list, its element.
};

// Makes `column` hold the values of `other` too, and lose none. Members go by name, and text is the last resort.
void widen(Column& column, const Column& other);

// How many columns without members it is made of.
std::size_t count_leaves(const Column& column);

}  // namespace jfr::tables
