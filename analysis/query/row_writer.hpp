#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/query/context.hpp"

namespace jfr::query {

// Writes a result in one format. Rows are encoded on many threads, and written in order.
class RowWriter {
 public:
  using Print = std::function<void(std::string_view text)>;

  explicit RowWriter(Print print) : print_(std::move(print)) {}
  virtual ~RowWriter() = default;

  virtual void encode(Buffer& out, const Datum& row, Context& context) const = 0;
  virtual void write(std::string_view encoded_row) = 0;
  // Adds what ends the result.
  virtual void finish() {}
  void flush() {
    if (!out_.empty()) print_(out_.text());
    out_.clear();
  }

  // Whether every column must be known before the first row is printed. Such a writer holds all the rows, unless it is
  // told the shapes that they can have, and then that there are no more.
  virtual bool needs_columns() const { return false; }
  virtual void expect(const Shape& /*row*/) {}
  virtual void expect_no_more() {}

 protected:
  Buffer out_;

 private:
  Print print_;
};

std::unique_ptr<RowWriter> json_writer(RowWriter::Print print, bool one_array);
std::unique_ptr<RowWriter> csv_writer(RowWriter::Print print);
// `width` is the terminal's, or 0 for no limit. With `lists_fields`, or if the columns do not fit, a row takes a line
// for each field.
std::unique_ptr<RowWriter> table_writer(RowWriter::Print print, std::size_t width, bool lists_fields);
// Indented, with structs opened to `depth` levels.
std::unique_ptr<RowWriter> tree_writer(RowWriter::Print print, std::size_t depth);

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

}  // namespace jfr::query
