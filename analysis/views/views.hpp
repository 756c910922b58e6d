#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/tables/table.hpp"
#include "jfr/type.hpp"

namespace jfr::views {

// A named query, and how its result is shown. views.toml explains the members.
struct View {
  std::string name;
  std::string group;
  std::string title;
  std::string query;
  std::vector<std::string> columns;
  std::size_t rows = SIZE_MAX;
  bool is_form = false;
  std::string null_text = "N/A";
  std::size_t cell_height = 1;
  bool cuts_beginning = false;
  std::vector<std::string> parts;
};

std::span<const View> all_views();
// Null if there is none.
const View* find_view(std::string_view name);
// With `types`, `all-views` and `all-events`.
std::vector<std::string> view_names();

// Every event of a type, with a column for each field under its label. A stack has so many frames.
View view_of_events(const Type& type, std::size_t frames);

// As the JDK's views write a value: `1,024`, `1.5 MB`, `0.250 ms`, and a time of day in the local zone.
std::string text_in_view(const tables::Cell& cell);

}  // namespace jfr::views
