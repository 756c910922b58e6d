#include "analysis/datasets/csv_survey.hpp"

#include <fmt/core.h>

#include <atomic>
#include <set>

#include "analysis/datasets/csv_columns.hpp"

namespace jfr {
namespace {

// Two fields of one type can have the same name, and then both need a column.
void add_missing(std::vector<std::string>& columns, const std::vector<std::string>& names) {
  std::multiset<std::string> unmatched(columns.begin(), columns.end());
  for (const std::string& name : names) {
    if (unmatched.extract(name).empty()) columns.push_back(name);
  }
}

}  // namespace

class CsvSurvey::Task : public ChunkTask {
 public:
  Task(CsvSurvey& survey, const Chunk& chunk)
      : survey_(survey),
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
      for (const Type& type : written_->types()) {
        if (!type.is_event || !selector_.may_keep(type)) continue;
        if (!seen_[type.index] && survey_.without_events_.size() > 1) continue;
        Columns& columns = seen_[type.index] ? survey_.columns_ : survey_.without_events_;
        add_missing(columns[std::string(type.name)], CsvColumns(type, survey_.options_).names);
      }
    }};
  }

 private:
  CsvSurvey& survey_;
  const Metadata& metadata_;
  std::shared_ptr<const Metadata> written_;  // The same types in the same order.
  EventSelector selector_;
  std::vector<std::atomic<bool>> seen_;
};

std::unique_ptr<ChunkTask> CsvSurvey::start(const Chunk& chunk) { return std::make_unique<Task>(*this, chunk); }

void CsvSurvey::end() {
  for (const auto& selection : treatment_.selections) selection->check();
  if (columns_.empty() && without_events_.size() == 1) columns_ = without_events_;
  if (!one_table_ || columns_.size() <= 1) return;
  throw Error(
      fmt::format("a CSV table holds one event type, and events of {} are selected; choose one with --include-events "
                  "('jfr-tool summary' lists them), or write a file for each with --split-by-type",
                  columns_.size()));
}

}  // namespace jfr
