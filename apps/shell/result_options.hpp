#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/query/query.hpp"
#include "apps/cli/flags.hpp"
#include "apps/shell/recording_set.hpp"

namespace jfr::app {

// --format and --limit, as `query` and the shell take them.
struct ResultOptions {
  void declare(Flags& flags);
  // To standard output. Returns how many rows there were.
  std::size_t print(query::Query& query, RecordingSet& recordings) const;
  void print(const tables::Table& table) const;
  std::unique_ptr<tables::Sink> sink(const tables::Sink::Print& print) const;

  std::string format = "table";
  std::size_t limit = SIZE_MAX;
  // Other forms of a table.
  bool lists_fields = false;
  std::optional<std::size_t> tree_depth;
};

// Of the terminal that standard output goes to; 0 if it goes elsewhere.
std::size_t terminal_width();

}  // namespace jfr::app
