// Rows are laid out a page at a time, so that a table of any length starts at once and takes little memory.

#include <absl/container/inlined_vector.h>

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
constexpr std::string_view line_break = " < ";

class TerminalSink : public Sink {
 public:
  TerminalSink(Print print, TerminalStyle style)
      : Sink(std::move(print)), style_(std::move(style)), width_(style_.width) {}

  std::size_t widest_summary() const override { return widest_padding; }

  void encode(Buffer& out, Row row) const override {
    put_named_cells(out, row, [&](const Cell& cell) {
      out.push_back(cell.is_number() ? number_cell : text_cell);
      out.append(style_.text != nullptr ? style_.text(cell) : readable(cell));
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
    std::size_t widest_number = 0;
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
    const std::vector<Layout> fitted =
        style_.lists_fields || layouts_.size() > most_columns ? std::vector<Layout>() : fit();
    if (!style_.title.empty() && !begun_) put_title(fitted);
    if (!fitted.empty() && new_columns) put_heading(fitted);
    Cells cells;
    for (const SparseRow& row : rows) {
      if (fitted.empty()) {
        put_record(row);
        continue;
      }
      cells.assign(fitted.size(), {});
      for (const auto& [column, text] : row) cells[column] = text;
      style_.cell_height > 1 ? put_tall_line(cells, fitted) : put_line(cells, fitted);
    }
    page_.clear();
  }

  SparseRow decode(std::string_view encoded) {
    SparseRow row;
    take_named_cells(encoded, columns_, [&](std::size_t column, std::string_view cell) {
      if (!cell.empty() || style_.null_text) row.emplace_back(column, cell.empty() ? null_cell_ : cell);
    });
    std::ranges::sort(row);
    // A line that starts with nothing, as a group without a key does, would be a riddle.
    if (columns_.size() > 0 && (row.empty() || row.front().first > 0)) row.emplace(row.begin(), 0, missing_first_cell);
    return row;
  }

  void measure(SparseRow& row) {
    const std::size_t most_padding = style_.title.empty() ? widest_padding : 3 * widest_padding;
    for (auto& [column, text] : row) {
      Layout& layout = layouts_[column];
      const bool numeric = text.front() == number_cell;
      text.remove_prefix(1);
      std::size_t width = 0;
      for (const std::string_view line : lines_of(text, SIZE_MAX)) width = std::max(width, text_width(line));
      layout.width = std::max(layout.width, width_ == 0 ? std::min(width, most_padding) : width);
      layout.least = std::max(layout.least, numeric ? width : std::min(width, narrowest_text));
      layout.numeric |= numeric;
      if (numeric) layout.widest_number = std::max(layout.widest_number, width);
    }
  }

  // Takes from the widest columns first. Empty if the rows cannot be shown side by side.
  std::vector<Layout> fit() const {
    std::vector<Layout> fitted = layouts_;
    if (width_ == 0) return fitted;
    for (std::size_t most = width_; most >= (style_.always_columns ? 1 : narrowest_text); --most) {
      std::size_t total = 0;
      for (Layout& layout : fitted) {
        if (style_.always_columns && most < narrowest_text)
          layout.least = layout.numeric ? layout.widest_number : std::min(layout.least, most);
        layout.width = std::max(layout.least, std::min(layout.width, most));
        total += layout.width + gap;
      }
      const bool is_cut = !std::ranges::equal(fitted, layouts_, {}, &Layout::width, &Layout::width);
      // A single row has the room to be shown whole.
      if (total <= width_ + gap)
        return is_cut && rows_ == 1 && fitted.size() > 1 && style_.title.empty() ? std::vector<Layout>() : fitted;
    }
    return style_.always_columns ? fitted : std::vector<Layout>();
  }

  // At most a cell's height of them. The last holds all that remains of its part.
  absl::InlinedVector<std::string_view, 2> lines_of(std::string_view text, std::size_t width) const {
    if (style_.cell_height == 1) return {text};
    absl::InlinedVector<std::string_view, 2> lines;
    while (!text.empty() && lines.size() < style_.cell_height) {
      const std::string_view part = text.substr(0, text.find(line_break));
      lines.push_back(lines.size() + 1 == style_.cell_height ? part : start_within(part, width));
      text.remove_prefix(lines.back().size());
      if (text.starts_with(line_break)) text.remove_prefix(line_break.size());
    }
    return lines;
  }

  void put_tall_line(const Cells& cells, const std::vector<Layout>& layouts) {
    std::vector<Cells> lines(1, Cells(cells.size()));
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto parts = lines_of(cells[column], width_ == 0 ? SIZE_MAX : layouts[column].width);
      if (parts.size() > lines.size()) lines.resize(parts.size(), Cells(cells.size()));
      for (std::size_t line = 0; line < parts.size(); ++line) lines[line][column] = parts[line];
    }
    for (const Cells& line : lines) put_line(line, layouts);
  }

  void put_title(const std::vector<Layout>& layouts) {
    const std::string title = visible(style_.title);
    out_.append(title + '\n');
    if (layouts.empty()) out_.append(std::string(text_width(title), '-') + '\n');
    begun_ = true;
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
      const std::string cut =
          width_ == 0 ? std::string() : cut_to_width(cells[index], layout.width, style_.cuts_beginning);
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
      if (!style_.title.empty()) {
        out_.append(headings_[column] + ": " + std::string(text) + '\n');
      } else if (!text.empty()) {
        put_line({headings_[column], text}, layouts);
      }
    }
  }

  TerminalStyle style_;
  std::size_t width_;
  std::string null_cell_ = text_cell + style_.null_text.value_or("");
  Columns columns_;
  std::vector<std::string> headings_;
  std::size_t widest_heading_ = 0;
  std::vector<Layout> layouts_;
  Buffer page_;
  std::size_t rows_ = 0;
  bool begun_ = false;
};

}  // namespace

std::unique_ptr<Sink> terminal_sink(Sink::Print print, TerminalStyle style) {
  return std::make_unique<TerminalSink>(std::move(print), std::move(style));
}

}  // namespace jfr::tables
