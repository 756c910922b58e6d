#include "analysis/tables/csv.hpp"

#include <algorithm>

#include "analysis/tables/sinks.hpp"
#include "filters/jfrpath/label.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::tables {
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

void put_text(Buffer& out, std::string_view text) {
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

class CsvSink : public Sink {
 public:
  CsvSink(Print print, bool for_terminal) : Sink(std::move(print)), for_terminal_(for_terminal) {}

  void encode(Buffer& out, Row row) const override {
    put_named_cells(out, row, [&](const Cell& cell) { put_csv_cell(out, cell, for_terminal_); });
  }

  bool needs_columns() const override { return true; }
  void expect_column(std::string_view name) override { expected_.index_of(name); }
  void expect_no_more() override {
    columns_ = expected_;
    complete_ = true;
  }

  void write(std::string_view row) override {
    if (header_size_ > 0) return put_row(row);
    take_named_cells(row, columns_, [](std::size_t /*column*/, std::string_view /*cell*/) {});
    put_piece(held_, [&] { held_.append(row); });
    // The first rows can still add what nobody foresaw, such as the members of what a join finds.
    if (complete_ && held_.size() > most_held) finish();
  }

  void finish() override {
    if (header_size_ > 0) return;
    if (held_.empty()) columns_ = expected_;
    header_size_ = columns_.size();
    put_csv_header(out_, columns_.names());
    for (std::string_view rows = held_.text(); !rows.empty();) put_row(take_piece(rows));
    held_ = {};
  }

 private:
  static constexpr std::size_t most_held = 1 << 20;

  void put_row(std::string_view row) {
    cells_.assign(header_size_, {});
    take_named_cells(row, columns_, [&](std::size_t column, std::string_view cell) {
      if (cell.empty()) return;
      if (column >= header_size_) {
        throw Error(
            "a row has a column that the CSV header lacks; name the columns with select(), or use --format jsonl");
      }
      cells_[column] = cell;
    });
    const std::size_t start = out_.size();
    for (const std::string_view cell : cells_) cell.empty() ? out_.push_back(',') : out_.append(cell);
    end_csv_line(out_, start);
    if (out_.size() > most_held) flush();
  }

  bool for_terminal_;
  Columns expected_;
  Columns columns_;
  bool complete_ = false;
  std::size_t header_size_ = 0;
  Buffer held_;
  std::vector<std::string_view> cells_;
};

}  // namespace

void put_csv_cell(Buffer& out, const Cell& cell, bool for_terminal) {
  if (cell.kind() != Cell::Kind::text) {
    put_plain(out, cell);
  } else if (for_terminal) {
    put_text(out, visible(cell.text()));
  } else {
    put_text(out, cell.text());
  }
  out.push_back(',');
}

void end_csv_line(Buffer& out, std::size_t start) {
  // Readers skip an empty line, so a row of one null is empty text.
  if (out.size() - start <= 1) {
    out.truncate(start);
    out.append("\"\",");
  }
  out.data()[out.size() - 1] = '\n';
}

void put_csv_header(Buffer& out, std::span<const std::string> names) {
  if (names.empty()) return;
  const std::size_t start = out.size();
  for (const std::string& name : names) put_csv_cell(out, Cell::text(name), true);
  end_csv_line(out, start);
}

std::unique_ptr<Sink> csv_sink(Sink::Print print, bool for_terminal) {
  return std::make_unique<CsvSink>(std::move(print), for_terminal);
}

}  // namespace jfr::tables
