// Rows are laid out a page at a time, so that a table of any length starts at once and takes little memory.

#include "analysis/tables/readable.hpp"
#include "analysis/tables/sinks.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::tables {
namespace {

constexpr std::size_t page_rows = 1000;
constexpr std::size_t page_bytes = 4 << 20;
constexpr std::size_t gap = 2;
constexpr std::size_t narrowest_text = 16;
// A longer text is written out, but does not widen the other rows' cells.
constexpr std::size_t widest_padding = 120;
// Rows of many kinds, each with columns of its own, would be little but padding.
constexpr std::size_t most_columns = 256;

// A cell's first byte says which it is. Numbers go to the right, and are never cut.
constexpr char number_cell = '#';
constexpr char text_cell = 't';
constexpr std::string_view missing_first_cell = "t(none)";

class TerminalSink : public Sink {
 public:
  TerminalSink(Print print, std::size_t width, bool lists_fields)
      : Sink(std::move(print)), width_(width), lists_fields_(lists_fields) {}

  std::size_t widest_summary() const override { return widest_padding; }

  void encode(Buffer& out, Row row) const override {
    put_named_cells(out, row, [&](const Cell& cell) {
      out.push_back(cell.is_number() ? number_cell : text_cell);
      out.append(readable(cell));
    });
  }

  void write(std::string_view row) override {
    put_piece(page_, [&] { page_.append(row); });
    if (++rows_ % page_rows == 0 || page_.size() > page_bytes) put_page();
  }

  void finish() override {
    if (rows_ == 0) out_.append("(no rows)\n");
    if (!page_.empty()) put_page();
  }

 private:
  using Cells = std::vector<std::string_view>;
  // Those that are not null, by column.
  using SparseRow = std::vector<std::pair<std::size_t, std::string_view>>;

  struct Layout {
    std::size_t width = 0;
    std::size_t least = 0;
    bool numeric = false;
  };

  void put_page() {
    std::vector<SparseRow> rows;
    for (std::string_view rest = page_.text(); !rest.empty();) rows.push_back(decode(take_piece(rest)));
    const bool new_columns = columns_.size() > layouts_.size();
    for (std::size_t index = layouts_.size(); index < columns_.size(); ++index) {
      const std::size_t width = text_width(headings_.emplace_back(visible(columns_.names()[index])));
      layouts_.push_back({width, std::min(width, narrowest_text)});
      widest_heading_ = std::max(widest_heading_, std::min(width, widest_padding));
    }
    for (SparseRow& row : rows) measure(row);
    const std::vector<Layout> fitted = lists_fields_ || layouts_.size() > most_columns ? std::vector<Layout>() : fit();
    if (!fitted.empty() && new_columns) put_heading(fitted);
    Cells cells;
    for (const SparseRow& row : rows) {
      if (fitted.empty()) {
        put_record(row);
        continue;
      }
      cells.assign(fitted.size(), {});
      for (const auto& [column, text] : row) cells[column] = text;
      put_line(cells, fitted);
    }
    page_.clear();
  }

  SparseRow decode(std::string_view encoded) {
    SparseRow row;
    take_named_cells(encoded, columns_, [&](std::size_t column, std::string_view cell) {
      if (!cell.empty()) row.emplace_back(column, cell);
    });
    std::ranges::sort(row);
    // A line that starts with nothing, as a group without a key does, would be a riddle.
    if (columns_.size() > 0 && (row.empty() || row.front().first > 0)) row.emplace(row.begin(), 0, missing_first_cell);
    return row;
  }

  void measure(SparseRow& row) {
    for (auto& [column, text] : row) {
      Layout& layout = layouts_[column];
      const bool numeric = text.front() == number_cell;
      text.remove_prefix(1);
      const std::size_t width = text_width(text);
      layout.width = std::max(layout.width, width_ == 0 ? std::min(width, widest_padding) : width);
      layout.least = std::max(layout.least, numeric ? width : std::min(width, narrowest_text));
      layout.numeric |= numeric;
    }
  }

  // Takes from the widest columns first. Empty if the rows cannot be shown side by side.
  std::vector<Layout> fit() const {
    std::vector<Layout> fitted = layouts_;
    if (width_ == 0) return fitted;
    for (std::size_t most = width_; most >= narrowest_text; --most) {
      std::size_t total = 0;
      for (Layout& layout : fitted) {
        layout.width = std::max(layout.least, std::min(layout.width, most));
        total += layout.width + gap;
      }
      const bool is_cut = !std::ranges::equal(fitted, layouts_, {}, &Layout::width, &Layout::width);
      // A single row has the room to be shown whole.
      if (total <= width_ + gap) return is_cut && rows_ == 1 && fitted.size() > 1 ? std::vector<Layout>() : fitted;
    }
    return {};
  }

  void put_heading(const std::vector<Layout>& layouts) {
    if (std::exchange(begun_, true)) out_.push_back('\n');
    put_line({headings_.begin(), headings_.end()}, layouts);
    std::vector<std::string> rules;
    rules.reserve(layouts.size());
    for (const Layout& layout : layouts) rules.emplace_back(layout.width, '-');
    put_line({rules.begin(), rules.end()}, layouts);
  }

  void put_line(const Cells& cells, const std::vector<Layout>& layouts) {
    std::size_t owed = 0;  // Spaces are written only if something follows them.
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const Layout& layout = layouts[index];
      const std::string cut = width_ == 0 ? std::string() : cut_to_width(cells[index], layout.width);
      const std::string_view text = width_ == 0 ? cells[index] : cut;
      const std::size_t padding = layout.width - std::min(layout.width, text_width(text));
      if (layout.numeric) owed += padding;
      if (!text.empty()) {
        out_.advance_to(std::fill_n(out_.reserve(owed), owed, ' '));
        out_.append(text);
        owed = 0;
      }
      owed += gap + (layout.numeric ? 0 : padding);
    }
    out_.push_back('\n');
  }

  // A line for each field.
  void put_record(const SparseRow& row) {
    const std::size_t names = width_ > 0 ? std::min(widest_heading_, width_ / 2 + 1) : widest_heading_;
    const std::vector<Layout> layouts{{names}, {std::max(width_, names + gap + 1) - names - gap}};
    if (std::exchange(begun_, true)) out_.push_back('\n');
    for (const auto& [column, text] : row) {
      if (!text.empty()) put_line({headings_[column], text}, layouts);
    }
  }

  std::size_t width_;
  bool lists_fields_;
  Columns columns_;
  std::vector<std::string> headings_;
  std::size_t widest_heading_ = 0;
  std::vector<Layout> layouts_;
  Buffer page_;
  std::size_t rows_ = 0;
  bool begun_ = false;
};

}  // namespace

std::unique_ptr<Sink> terminal_sink(Sink::Print print, std::size_t width, bool lists_fields) {
  return std::make_unique<TerminalSink>(std::move(print), width, lists_fields);
}

}  // namespace jfr::tables
