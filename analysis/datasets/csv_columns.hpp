#pragma once

#include <string>
#include <vector>

#include "libjfr/export/json_layout.hpp"

namespace jfr {

// A field as cells of a table: one, or those of its members if it is a struct that is spread out.
struct CsvField {
  const Field* field = nullptr;
  std::vector<CsvField> members;
  std::size_t width = 1;
  bool by_name = false;  // A struct that stands as its name, as a thread's group does.
};

// How an event type is flattened. Column names join the fields on the way with dots.
struct CsvColumns {
  CsvColumns() = default;
  // Throws past 10,000 columns.
  CsvColumns(const Type& event_type, const JsonOptions& options);

  std::vector<CsvField> fields;
  std::vector<std::string> names;
};

}  // namespace jfr
