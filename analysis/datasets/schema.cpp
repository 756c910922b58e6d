#include "analysis/datasets/schema.hpp"

#include <absl/strings/str_split.h>

#include <array>
#include <atomic>
#include <nlohmann/json.hpp>

#include "libjfr/encoding/abseil_text.hpp"

namespace jfr::datasets {
namespace {

using Json = nlohmann::ordered_json;

// By ColumnType.
constexpr auto type_names = std::to_array<std::string_view>(
    {"boolean", "long", "unsigned", "decimal", "stack", "float", "double", "timestamp", "text", "struct", "list"});

Json to_json(const tables::Column& column) {
  Json json{{"name", column.name}, {"type", type_names[static_cast<std::size_t>(column.type)]}};
  for (const tables::Column& member : column.members) json["members"].push_back(to_json(member));
  return json;
}

tables::Column from_json(const Json& json, std::size_t depth) {
  constexpr std::size_t deepest = 80;
  const auto* type = std::ranges::find(type_names, json.at("type").get<std::string>());
  if (type == type_names.end() || depth > deepest) throw Error("a column has an unknown type, or is nested too deeply");
  tables::Column column{json.at("name").get<std::string>(), static_cast<ColumnType>(type - type_names.begin())};
  if (const auto members = json.find("members"); members != json.end()) {
    for (const Json& member : *members) column.members.push_back(from_json(member, depth + 1));
  }
  const std::size_t count = column.members.size();
  const bool fits = column.type == ColumnType::structure
                        ? count > 0 || depth == 0
                        : depth > 0 && count == (column.type == ColumnType::list ? 1 : 0);
  if (!fits) throw Error("a column's members do not fit its type");
  return column;
}

}  // namespace

class Schema::Survey : public Pass {
 public:
  Survey(Schema& schema, Treatment treatment) : schema_(schema), treatment_(std::move(treatment)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override { return std::make_unique<Task>(*this, chunk); }
  void end() override {
    for (const auto& selection : treatment_.selections) selection->check();
  }

 private:
  class Task : public ChunkTask {
   public:
    Task(Survey& survey, const Chunk& chunk)
        : schema_(survey.schema_),
          metadata_(chunk.metadata()),
          selector_(survey.treatment_.selector(chunk)),
          seen_(metadata_.types().size()) {
      // Redaction can change the name of a type or field, and a header must have the new one.
      const std::shared_ptr<Editor>& editor = survey.treatment_.editor;
      const auto body = editor ? editor->bind(chunk)->metadata_body() : nullptr;
      written_ = body ? Metadata::of(body->bytes()) : metadata_.shared_from_this();
    }

    SliceSize slice_size() const override { return SliceSize::never_walked(); }

    Delivery process(Bytes records) override {
      for (const Record& record : Records(records)) {
        const Type* type = metadata_.event_type(record.type_id);
        if (type != nullptr && !seen_[type->index] && selector_.keeps(*type, record)) seen_[type->index] = true;
      }
      return {};
    }

    Delivery finish() override {
      return {[this] {
        if (std::exchange(schema_.last_metadata_, written_) != written_)
          schema_.added_.assign(written_->types().size(), false);
        for (const Type& type : written_->types()) {
          const Type* original = metadata_.event_type(type.id);
          if (type.is_event && original != nullptr && selector_.may_keep(*original)) note(type, seen_[original->index]);
        }
      }};
    }

   private:
    void note(const Type& type, bool has_events) {
      if (has_events ? schema_.added_[type.index] : schema_.without_events_.size() > 1) return;
      if (has_events) schema_.added_[type.index] = true;
      add(has_events ? schema_.tables_ : schema_.without_events_, type.modern_name,
          column_of(layout_of(type, schema_.options_)));
    }

    Schema& schema_;
    const Metadata& metadata_;
    std::shared_ptr<const Metadata> written_;
    EventSelector selector_;
    std::vector<std::atomic<bool>> seen_;
  };

  Schema& schema_;
  Treatment treatment_;
};

std::shared_ptr<Pass> Schema::survey(const Treatment& treatment) { return std::make_shared<Survey>(*this, treatment); }

void Schema::add(Tables& tables, const std::string& type_name, const tables::Column& column) {
  const auto [table, is_new] = tables.try_emplace(type_name, column);
  if (!is_new) widen(table->second, column);
  table->second.name = type_name;
}

std::string Schema::text() const {
  std::string text;
  for (const auto& [name, columns] : tables_)
    text += to_json(columns).dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
  return text;
}

void Schema::add_text(std::string_view text) try {
  for (const absl::string_view line : absl::StrSplit(for_abseil(text), '\n', absl::SkipWhitespace())) {
    const tables::Column table = from_json(Json::parse(line.begin(), line.end()), 0);
    add(tables_, table.name, table);
  }
} catch (const Json::exception&) {
  throw Error("a line is not one of those that --print-schema writes");
}

std::shared_ptr<const Schema::Layouts> Schema::layouts(const Metadata& metadata) {
  return layouts_.get(metadata, [&] {
    Layouts layouts(metadata.types().size());
    for (const Type& type : metadata.types()) {
      if (!type.is_event) continue;
      if (options_.format == Format::json_lines) {
        layouts[type.index] = layout_of(type, options_);
      } else if (const auto table = tables_.find(type.modern_name); table != tables_.end()) {
        layouts[type.index] = arranged(layout_of(type, options_), table->second, options_.names_recordings ? 1 : 0);
      }
    }
    return layouts;
  });
}

void Schema::refuse_type() {
  throw Error(
      "an event does not fit the columns; the recording has changed since they were found, or --schema is of other "
      "recordings or options");
}

}  // namespace jfr::datasets
