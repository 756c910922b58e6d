#include "analysis/query/columns.hpp"
#include "analysis/tables/csv_cell.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

void put_cell(Buffer& out, const Datum& value, Arena& arena) {
  if (value.is_scalar() && value.kind() != Datum::Kind::text) return put_plain(out, value);
  put_csv_text(out, label(value, arena));
}

class CsvRows : public RowWriter {
 public:
  using RowWriter::RowWriter;

  void encode(Buffer& out, const Datum& row, Context& context) const override {
    encode_cells(out, row, context, put_cell);
  }

  bool needs_columns() const override { return true; }
  void expect(const Shape& row) override { expected_.add(row); }
  void expect_no_more() override {
    columns_ = expected_;
    complete_ = true;
  }

  void write(std::string_view row) override {
    if (header_size_ > 0) return put_row(row);
    columns_.spread(row, cells_);
    put_piece(held_, [&] { held_.append(row); });
    // The first rows can still add what shapes cannot tell, such as the members of what a join finds.
    if (complete_ && held_.size() > most_held) finish();
  }

  void finish() override {
    if (header_size_ > 0) return;
    if (held_.empty()) columns_ = expected_;
    header_size_ = columns_.names().size();
    put_line(columns_.names(), [&](std::string_view name) { put_csv_text(out_, name); });
    for (std::string_view rows = held_.text(); !rows.empty();) put_row(take_piece(rows));
    held_ = {};
  }

 private:
  static constexpr std::size_t most_held = 1 << 20;

  template <class Cells, class Put>
  void put_line(const Cells& cells, Put put) {
    for (const auto& cell : cells) {
      put(cell);
      out_.push_back(&cell == &cells.back() ? '\n' : ',');
    }
  }

  void put_row(std::string_view row) {
    columns_.spread(row, cells_);
    if (!std::all_of(cells_.begin() + header_size_, cells_.end(), [](std::string_view cell) { return cell.empty(); })) {
      throw Error(
          "a row has a column that the CSV header lacks; name the columns with select(), or use --format jsonl");
    }
    cells_.resize(header_size_);
    put_line(cells_, [&](std::string_view cell) { out_.append(cell); });
  }

  Columns expected_;
  Columns columns_;
  bool complete_ = false;
  std::size_t header_size_ = 0;
  Buffer held_;
  std::vector<std::string_view> cells_;
};

}  // namespace

std::unique_ptr<RowWriter> csv_writer(RowWriter::Print print) { return std::make_unique<CsvRows>(std::move(print)); }

}  // namespace jfr::query
