#pragma once

#include <optional>
#include <string>

#include "analysis/tables/parquet/batch.hpp"
#include "analysis/tables/schema.hpp"

namespace jfr::tables {

// The numbers are Parquet's.
enum class Encoding : std::uint8_t { plain = 0, run_length = 3, delta = 5, delta_text = 7, dictionary = 8 };

// One leaf column of one row group, as compressed pages.
struct ColumnChunk {
  Buffer pages;
  Encoding encoding = Encoding::plain;
  std::size_t dictionary_size = 0;  // Of the first page, if it is one.
  std::size_t uncompressed_size = 0;
  std::size_t values = 0;  // With the nulls.
  std::size_t nulls = 0;
  std::optional<std::pair<std::string, std::string>> range;  // The least and the greatest, in the plain encoding.
};

// `deepest` has the levels of a value that is there and continues the innermost list.
ColumnChunk encode_pages(const LeafValues& values, ColumnType type, Levels deepest);

}  // namespace jfr::tables
