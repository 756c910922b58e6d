// JSON lines and CSV.

#include <fmt/core.h>

#include "analysis/datasets/export.hpp"
#include "analysis/datasets/table_folder.hpp"
#include "analysis/tables/csv.hpp"
#include "analysis/tables/sinks.hpp"
#include "libjfr/export/cached_field.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::datasets {
namespace {

// What the threads that write one chunk share.
struct ChunkText {
  JsonChunk json;
  std::shared_ptr<const Schema::Layouts> layouts;  // Null for whole events as JSON.
  std::string_view recording;
  std::string opening;  // Of each row: the recording, if rows name it.
  bool for_terminal;
  // For CSV: the cells of each constant that is an event's field, noted with the hash of their columns.
  ConstantTextCache cells;
};

class JsonLine {
 public:
  explicit JsonLine(ChunkText& shared) : shared_(shared), maker_(shared.json, shared.recording) {}

  void operator()(Buffer& out, const Type& type, const Record& event) {
    out.append(shared_.opening);
    const std::size_t start = out.size();
    if (shared_.layouts) {
      const Value values(shared_.json.chunk, type, event.payload());
      maker_.scratch.arena.clear();
      out.append((*shared_.json.layouts)[type.index].event_opening);
      put_members(out, Schema::layout(*shared_.layouts, type), Datum::stored(&values));
      out.push_back('}');
    } else {
      maker_.writer().put_event(out, type, event);
    }
    if (!shared_.opening.empty()) out.data()[start] = ',';
    out.push_back('\n');
  }

 private:
  void put_members(Buffer& out, const Source& nest, const Datum& event) {
    const std::size_t start = out.size();
    for_each_member(nest, event, maker_.scratch, [&](const Source& member, const Datum& value) {
      out.push_back(',');
      put_json_string(out, member.name);
      out.push_back(':');
      member.kind == Source::Kind::itself ? put_members(out, member, event) : maker_.put_json(out, value);
    });
    tables::enclose_json(out, start, '{', '}');
  }

  ChunkText& shared_;
  CellMaker maker_;
};

class CsvLine {
 public:
  explicit CsvLine(ChunkText& shared) : shared_(shared), maker_(shared.json, shared.recording) {}

  void operator()(Buffer& out, const Type& type, const Record& event) {
    const Value values(shared_.json.chunk, type, event.payload());
    maker_.scratch.arena.clear();
    start_ = out.size();
    event_ = event.begin;
    out.append(shared_.opening);
    for_each_member(Schema::layout(*shared_.layouts, type), Datum::stored(&values), maker_.scratch,
                    [&](const Source& member, const Datum& value) { put_field(out, member, value); });
    tables::end_csv_line(out, start_);
  }

 private:
  // A constant's cells are made once, for the first column that has it. They do for any other with the same members.
  void put_field(Buffer& out, const Source& source, const Datum& value) {
    const Constant* constant = value.kind() == Datum::Kind::stored ? value.stored().constant() : nullptr;
    if (constant == nullptr || value.stored().kind() < Value::Kind::string) return put_cells(out, source, value);
    const auto* known = shared_.cells.find(constant->id);
    if (known != nullptr && known->note == source.members_hash) {
      out.append(known->text);
      return check_expansion(out, start_, event_);
    }
    const std::size_t start = out.size();
    put_cells(out, source, value);
    if (known == nullptr) shared_.cells.offer(constant->id, out.text().substr(start), source.members_hash);
  }

  void put_cells(Buffer& out, const Source& source, const Datum& value) {
    check_expansion(out, start_, event_);
    if (value.is_null()) return out.advance_to(std::fill_n(out.reserve(source.leaves), source.leaves, ','));
    if (source.type == ColumnType::structure) {
      return for_each_member(source, value, maker_.scratch,
                             [&](const Source& member, const Datum& inner) { put_cells(out, member, inner); });
    }
    const Datum cell = maker_.cell(value);
    // A time in the JDK's shape is no formula, even with a minus before it.
    if (cell.kind() == Datum::Kind::text && value.kind() == Datum::Kind::stored &&
        value.stored().kind() == Value::Kind::integer) {
      out.append(cell.text());
      return out.push_back(',');
    }
    tables::put_csv_cell(out, cell, shared_.for_terminal);
  }

  ChunkText& shared_;
  CellMaker maker_;
  std::size_t start_ = 0;
  const std::uint8_t* event_ = nullptr;
};

template <class Line>
EventRenderer renderer(ChunkText& shared) {
  return [line = std::make_shared<Line>(shared)](Buffer& out, const Type& type, const Record& event) {
    (*line)(out, type, event);
  };
}

void add_names(const tables::Column& structure, const std::string& prefix, std::vector<std::string>& names) {
  for (const tables::Column& member : structure.members) {
    member.members.empty() ? names.push_back(prefix + member.name)
                           : add_names(member, prefix + member.name + '.', names);
  }
}

class TextExport : public Export {
 public:
  TextExport(std::shared_ptr<Schema> schema, Destination destination)
      : Export(std::move(schema), std::move(destination)) {}

  std::shared_ptr<Pass> pass(const Treatment& treatment, const Recording& recording) override {
    return std::make_shared<RowsPass>(*this, treatment, recording);
  }

  void open() override {
    const std::lock_guard lock(tables_mutex_);
    to_destination([&] {
      if (output_) return;
      if (!destination_.open_file) {
        output_ = split_output(destination_.folder, destination_.extension, destination_.options);
        return;
      }
      const Schema::Tables& all = schema_->tables();
      if (all.size() > 1) {
        throw Error(fmt::format(
            "a CSV table holds one event type, and events of {} are selected; choose one with --include-events "
            "('jfr-tool summary' lists them), or write a file for each with --split-by-type",
            all.size()));
      }
      output_ = destination_.open_file();
      if (!all.empty()) output_->write(as_bytes(header(all.begin()->first)));
    });
  }

  void commit() override {
    open();
    output_->commit();
  }

 private:
  // One recording's way into the output that all share.
  struct Feed : Output {
    Feed(TextExport& whole, bool commits) : whole(whole), commits(commits) { whole.open(); }

    void write(std::span<const Bytes> pieces) override {
      whole.has_rows_ = true;
      whole.to_destination([&] { whole.output_->write(pieces); });
    }
    void commit() override {
      if (commits) whole.commit();
    }

    TextExport& whole;
    bool commits;
  };

  class RowsPass : public TextPass {
   public:
    RowsPass(TextExport& whole, const Treatment& treatment, const Recording& recording)
        : TextPass(treatment,
                   [&whole, commits = recording.is_alone] { return std::make_unique<Feed>(whole, commits); }),
          whole_(whole.shared_from_this(), &whole),
          recording_(recording),
          name_(valid_utf8(recording.name)) {}

   private:
    RendererFactory renderers(const Chunk& chunk, const EventSelector& selector) override {
      return whole_->renderers(chunk, selector, name_);
    }
    void conclude() override {
      *recording_.undeclared_events = undeclared_events();
      TextPass::conclude();
    }

    std::shared_ptr<TextExport> whole_;
    Recording recording_;
    std::string name_;
  };

  bool is_csv() const { return options_.format == Format::csv; }

  std::string header(const std::string& type_name) const {
    const auto table = schema_->tables().find(type_name);
    if (table == schema_->tables().end()) return {};
    std::vector<std::string> names;
    if (options_.names_recordings) names.emplace_back("recording");
    add_names(table->second, "", names);
    Buffer line;
    tables::put_csv_header(line, names);
    return line.empty() ? "\n" : std::string(line.text());
  }

  std::string opening(std::string_view recording) const {
    Buffer text;
    if (options_.names_recordings && is_csv())
      tables::put_csv_cell(text, Datum::text(recording), destination_.is_terminal);
    if (options_.names_recordings && !is_csv()) {
      text.append(R"({"recording":)");
      put_json_string(text, recording);
    }
    return std::string(text.text());
  }

  RendererFactory renderers(const Chunk& chunk, const EventSelector& selector, std::string_view recording) {
    note_fields(chunk.metadata(), selector);
    const bool has_layouts = is_csv() || !options_.fields.empty();
    const std::shared_ptr<ChunkText> shared(new ChunkText{{schema_->json(), chunk},
                                                          has_layouts ? schema_->layouts(chunk.metadata()) : nullptr,
                                                          recording,
                                                          opening(recording),
                                                          destination_.is_terminal,
                                                          ConstantTextCache(is_csv() ? chunk.constant_count() : 0)});
    RendererFactory rows = [shared, csv = is_csv()] {
      return csv ? renderer<CsvLine>(*shared) : renderer<JsonLine>(*shared);
    };
    return destination_.open_file ? rows : addressed(std::move(rows), tables_of(chunk.metadata(), selector));
  }

  std::vector<const TextTable*> tables_of(const Metadata& metadata, const EventSelector& selector) {
    std::vector<const TextTable*> by_type(metadata.types().size());
    const std::lock_guard lock(tables_mutex_);
    for (const Type& type : metadata.types()) {
      if (!type.is_event || !selector.may_keep(type)) continue;
      const auto [table, is_new] = tables_.try_emplace(type.modern_name);
      if (is_new) table->second = {type.modern_name, header(type.modern_name)};
      by_type[type.index] = &table->second;
    }
    return by_type;
  }

  std::mutex tables_mutex_;
  std::unique_ptr<Output> output_;
  std::map<std::string, TextTable> tables_;
};

}  // namespace

std::shared_ptr<Export> text_export(std::shared_ptr<Schema> schema, Destination destination) {
  return std::make_shared<TextExport>(std::move(schema), std::move(destination));
}

}  // namespace jfr::datasets
