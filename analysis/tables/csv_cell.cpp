#include "analysis/tables/csv_cell.hpp"

#include <algorithm>

namespace jfr {
namespace {

// Spreadsheets may trim a cell before they look at its first character.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
}

bool needs_quotes(std::string_view text) {
  return text.empty() || std::any_of(text.begin(), text.end(), [](char byte) {
           return byte == ',' || byte == '"' || byte == '\n' || byte == '\r';
         });
}

}  // namespace

void put_csv_text(Buffer& out, std::string_view text) {
  const bool guarded = looks_like_formula(text);
  if (!guarded && !needs_quotes(text)) {
    out.append(text);
    return;
  }
  out.append(guarded ? "\"'" : "\"");
  for (std::size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    out.append(text.substr(0, quote + 1));
    out.push_back('"');
    text.remove_prefix(quote + 1);
  }
  out.append(text);
  out.push_back('"');
}

}  // namespace jfr
