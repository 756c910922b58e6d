#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "analysis/tables/table.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr::tables {

// Writes a result in one text format. Rows are encoded on many threads, and written in order.
class Sink {
 public:
  using Print = std::function<void(std::string_view text)>;

  // How it wants values that have parts.
  enum class Nesting : std::uint8_t {
    none,   // As cells.
    json,   // An encoded row is a JSON object, which a source of nested values writes by itself.
    whole,  // As they are.
  };

  explicit Sink(Print print) : print_(std::move(print)) {}
  virtual ~Sink() = default;

  virtual Nesting nesting() const { return Nesting::none; }
  // In columns of a terminal, for the text that stands for a nested value. 0 is any width.
  virtual std::size_t widest_summary() const { return 0; }

  virtual void encode(Buffer& out, Row row) const = 0;
  virtual void write(std::string_view encoded_row) = 0;
  // Adds what ends the result.
  virtual void finish() {}
  void flush() {
    if (!out_.empty()) print_(out_.text());
    out_.clear();
  }

  // Whether every column must be known before the first row is printed. Such a sink holds all the rows, unless it is
  // told the columns that they can have, and then that there are no more.
  virtual bool needs_columns() const { return false; }
  virtual void expect_column(std::string_view /*name*/) {}
  virtual void expect_no_more() {}

 protected:
  Buffer out_;

 private:
  Print print_;
};

// An object on each line, or one array of them.
std::unique_ptr<Sink> json_sink(Sink::Print print, bool one_array);
std::unique_ptr<Sink> csv_sink(Sink::Print print, bool for_terminal);

struct TerminalStyle {
  std::size_t width = 0;                       // The terminal's, or 0 for no limit.
  bool lists_fields = false;                   // Then, or if the columns do not fit, a row takes a line for each field.
  std::string title;                           // Under one, such a line is `name: text`, and is never cut.
  std::string (*text)(const Cell&) = nullptr;  // In place of readable().
  std::optional<std::string> null_text;
  std::size_t cell_height = 1;  // Above 1, a cell's text is wrapped, and starts a new line at each ` < `.
  bool cuts_beginning = false;
  bool always_columns = false;  // However narrow they must be.
};
std::unique_ptr<Sink> terminal_sink(Sink::Print print, TerminalStyle style);

// Times are in RFC 3339, and timespans in nanoseconds.
void put_json(Buffer& out, const Cell& cell);
// Members and items are written with a comma before each, and the first comma becomes the bracket.
void enclose_json(Buffer& out, std::size_t start, char opening, char closing);

// Rows and cells travel as pieces with their size before them.
template <class Fill>
void put_piece(Buffer& out, Fill fill) {
  const std::size_t start = out.size();
  out.advance_to(out.reserve(sizeof(std::uint32_t)) + sizeof(std::uint32_t));
  fill();
  const std::size_t size = out.size() - start - sizeof(std::uint32_t);
  if (size > UINT32_MAX) throw Error("a row expands beyond the limit of 4 GiB of text");
  const auto narrow = static_cast<std::uint32_t>(size);
  std::memcpy(out.data() + start, &narrow, sizeof narrow);
}

inline std::string_view take_piece(std::string_view& pieces) {
  std::uint32_t size = 0;
  std::memcpy(&size, pieces.data(), sizeof size);
  const std::string_view piece = pieces.substr(sizeof size, size);
  pieces.remove_prefix(sizeof size + size);
  return piece;
}

// Encodes a row as the name and the text of each cell. Null has no text.
template <class PutCell>
void put_named_cells(Buffer& out, Row row, PutCell put_cell) {
  for (const NamedCell& cell : row) {
    put_piece(out, [&] { out.append(cell.name); });
    put_piece(out, [&] {
      if (!cell.value.is_null()) put_cell(cell.value);
    });
  }
}

// Calls `visit(column, text)` for each of those cells. New names become columns.
template <class Visit>
void take_named_cells(std::string_view encoded_row, Columns& columns, Visit visit) {
  for (std::size_t column = 0; !encoded_row.empty(); ++column) {
    column = columns.index_of(take_piece(encoded_row), column);
    visit(column, take_piece(encoded_row));
  }
}

}  // namespace jfr::tables
