#include "analysis/datasets/csv_pass.hpp"

#include <algorithm>

#include "analysis/datasets/csv_columns.hpp"
#include "analysis/tables/csv.hpp"
#include "libjfr/export/cached_field.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr {
namespace {

constexpr std::size_t absent = SIZE_MAX;

void put_csv_text(Buffer& out, std::string_view text) {
  tables::put_csv_cell(out, tables::Cell::text(text), false);
  out.truncate(out.size() - 1);
}

struct RowLayout {
  CsvColumns columns;
  // For each of the table's columns, the type's. Empty if they are the same.
  std::vector<std::size_t> sources;
};

std::vector<std::size_t> sources_of(const std::vector<std::string>& table, const std::vector<std::string>& own) {
  if (table == own) return {};
  std::multimap<std::string_view, std::size_t> unused;
  for (std::size_t index = 0; index < own.size(); ++index) unused.emplace(own[index], index);
  std::vector<std::size_t> sources;
  for (const std::string& name : table) {
    const auto found = unused.extract(name);
    sources.push_back(found ? found.mapped() : absent);
  }
  return sources;
}

struct SharedText {
  SharedText(JsonFormat& format, const Chunk& chunk, bool on_terminal)
      : json(format, chunk),
        cache(chunk.constant_count()),
        layouts(chunk.metadata().types().size()),
        for_terminal(on_terminal) {}

  JsonChunk json;
  ConstantTextCache cache;
  std::vector<RowLayout> layouts;  // By type index.
  bool for_terminal;
};

// Every cell is written with a comma after it; the last one's becomes the end of the line.
class RowWriter {
 public:
  explicit RowWriter(SharedText& shared) : shared_(shared), json_(shared.json) {}

  void operator()(Buffer& out, const Type& type, const Record& event) {
    const RowLayout& layout = shared_.layouts[type.index];
    const std::size_t start = start_ = out.size();
    event_ = event.begin;
    Cursor cursor(event.payload());
    std::size_t at_field = 0;
    for (const CsvField& column : layout.columns.fields) {
      if (column.field->index < at_field) {
        cursor = Cursor(event.payload());
        at_field = 0;
      }
      check_expansion(out, start, event.begin);
      while (at_field++ < column.field->index) Value::skip(type.fields[at_field - 1], cursor);
      put_cached_field(out, shared_.cache, shared_.json.chunk, *column.field, cursor,
                       [&](const Value& value) { put_cells(out, column, value); });
    }
    if (!layout.sources.empty()) rearrange(out, start, layout.sources);
    // Readers skip an empty line, so a row of one null is empty text.
    if (out.size() - start <= 1) {
      out.truncate(start);
      out.append("\"\",");
    }
    out.data()[out.size() - 1] = '\n';
  }

 private:
  void put_cells(Buffer& out, const CsvField& column, const Value& value) {
    check_expansion(out, start_, event_);
    if (value.is_null()) return out.advance_to(std::fill_n(out.reserve(column.width), column.width, ','));
    if (column.members.empty()) {
      put_cell(out, column.by_name ? value.get("name") : value);
      return out.push_back(',');
    }
    value.for_each_field(
        [&](const Field& field, const Value& member) { put_cells(out, column.members[field.index], member); });
  }

  void put_cell(Buffer& out, const Value& value) {
    using Kind = Value::Kind;
    if (value.kind() == Kind::string) return put_text(out, value.text(scratch_));
    if (value.kind() == Kind::character) return put_text(out, character_text(value));
    const bool is_class = value.kind() == Kind::structure && value.type()->name == "java.lang.Class";
    if (is_class && shared_.json.options.shape == JsonShape::plain) return put_text(out, class_name(value));

    json_text_.clear();
    json_.put_value(json_text_, value);
    const std::string_view text = json_text_.text();
    if (value.kind() >= Kind::structure) return put_csv_text(out, text);
    if (text != "null") out.append(text.starts_with('"') ? text.substr(1, text.size() - 2) : text);
  }

  void put_text(Buffer& out, std::string_view text) const {
    shared_.for_terminal ? put_csv_text(out, visible(text)) : put_csv_text(out, text);
  }

  void rearrange(Buffer& out, std::size_t start, const std::vector<std::size_t>& sources) {
    scratch_ = out.text().substr(start);
    out.truncate(start);
    cells_.clear();
    bool quoted = false;
    for (std::size_t begin = 0, at = 0; at < scratch_.size(); ++at) {
      if (scratch_[at] == '"') quoted = !quoted;
      if (scratch_[at] != ',' || quoted) continue;
      cells_.emplace_back(&scratch_[begin], at + 1 - begin);
      begin = at + 1;
    }
    for (const std::size_t source : sources) out.append(source == absent ? "," : cells_[source]);
  }

  SharedText& shared_;
  JsonWriter json_;
  std::size_t start_ = 0;
  const std::uint8_t* event_ = nullptr;
  Buffer json_text_;
  std::string scratch_;
  std::vector<std::string_view> cells_;
};

}  // namespace

void CsvPass::begin() {
  TablePass::begin();
  if (!splits() && !survey_->columns().empty()) output().write(as_bytes(header(survey_->columns().begin()->first)));
}

std::string CsvPass::header(std::string_view type_name) const {
  const auto columns = survey_->columns().find(type_name);
  if (columns == survey_->columns().end()) return {};
  Buffer line;
  for (const std::string& name : columns->second) {
    if (!line.empty()) line.push_back(',');
    put_csv_text(line, visible(name));
  }
  return std::string(line.text()) + "\n";
}

RendererFactory CsvPass::rows(const Chunk& chunk) {
  const auto shared = std::make_shared<SharedText>(format(), chunk, for_terminal_);
  for (const Type& type : chunk.metadata().types()) {
    const auto table = type.is_event ? survey_->columns().find(type.name) : survey_->columns().end();
    if (table == survey_->columns().end()) continue;
    RowLayout& layout = shared->layouts[type.index];
    layout.columns = CsvColumns(type, format().options());
    layout.sources = sources_of(table->second, layout.columns.names);
  }
  return [shared] {
    return [writer = std::make_shared<RowWriter>(*shared)](Buffer& out, const Type& type, const Record& event) {
      (*writer)(out, type, event);
    };
  };
}

}  // namespace jfr
