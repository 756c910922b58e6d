#include "apps/shell/view_options.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <deque>
#include <map>

#include "analysis/views/views.hpp"
#include "apps/cli/messages.hpp"
#include "filters/selection/names.hpp"
#include "filters/selection/suggestions.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

using tables::Cell;
using views::View;

// Puts a view's headings on a query's columns, and passes the rows on. Where views share a sink, each row names its
// own.
class HeadedSink : public tables::Sink {
 public:
  HeadedSink(const View& view, tables::Sink& sink, bool is_shared)
      : Sink([](std::string_view) {}), view_(view), sink_(sink), is_shared_(is_shared) {}

  void encode(Buffer& out, tables::Row row) const override {
    absl::InlinedVector<tables::NamedCell, 16> cells;
    if (is_shared_) cells.push_back({"view", Cell::text(view_.name)});
    for (std::size_t at = 0; at < view_.columns.size(); ++at)
      cells.push_back({view_.columns[at], at < row.size() ? row[at].value : Cell()});
    sink_.encode(out, cells);
  }

  void write(std::string_view encoded_row) override {
    sink_.write(encoded_row);
    if (++rows_ % rows_between_flushes == 0) sink_.flush();
  }

  std::size_t rows() const { return rows_; }

 private:
  static constexpr std::size_t rows_between_flushes = 1000;

  const View& view_;
  tables::Sink& sink_;
  bool is_shared_;
  std::size_t rows_ = 0;
};

// A form always has its row.
bool is_empty(const tables::Table& table) {
  for (std::size_t column = 0; table.size() == 1 && column < table.columns().size(); ++column) {
    if (!table.at(0, column).is_null()) return false;
  }
  return table.size() <= 1;
}

class Printer {
 public:
  Printer(const ViewOptions& options, RecordingSet& recordings) : options_(options), recordings_(recordings) {}

  void print_views(std::span<const View> views, bool is_one) {
    begin(views, is_one);
    const std::vector<query::Answer> answers = answer(views);
    for (std::size_t at = 0; at < views.size(); ++at) print_answer(views[at], answers[at]);
    finish();
  }

  void print_types() {
    const View view{.name = "types", .title = "Event Types", .query = counting, .columns = {"Event Type", "Count"}};
    const std::map<std::string, DeclaredType> types = declared_types(true);
    tables::Table table{"type", "count"};
    for (const auto& [name, declared] : types) table.add_row({Cell::text(name), Cell::integer(declared.events)});
    begin({&view, 1}, true);
    print_one(view, [&](tables::Sink& sink) { table.write(sink, options_.result.limit); });
    finish();
  }

  void print_events(const std::string& name) {
    constexpr std::uint64_t most_held = 10'000;
    const bool wants_all = name == "all-events";
    std::vector<View> views;
    std::vector<View> small;
    std::vector<std::string> known = views::view_names();
    for (const auto& [type_name, declared] : declared_types(wants_all)) {
      known.push_back(type_name);
      if (!wants_all && !filters::type_name_matches(name, declared.type->name)) continue;
      View& view =
          views.emplace_back(views::view_of_events(*declared.type, std::max<std::size_t>(options_.cell_height, 1)));
      // Those with few events share a reading. The others are printed as they are read.
      if (!wants_all || declared.events > most_held) continue;
      view.query += " | sortBy(endTime, asc=true)";
      small.push_back(view);
    }
    if (views.empty() && !wants_all) {
      throw UsageError(
          fmt::format("there is no view or event type {}{}", visible(name), filters::suggestion(name, known)));
    }
    begin(views, views.size() == 1 && !wants_all);
    const std::vector<query::Answer> answers = answer(small);
    for (std::size_t next = 0; const View& view : views) {
      if (next < small.size() && small[next].name == view.name) {
        print_answer(view, answers[next++]);
        continue;
      }
      print_one(view, [&](tables::Sink& sink) {
        query::Query(view.query).write(recordings_, sink, limit_of(view), EventOrder::end_time);
      });
    }
    finish();
  }

 private:
  static constexpr const char* counting = "events | groupBy(eventType)";

  struct DeclaredType {
    std::shared_ptr<const Metadata> metadata;
    const Type* type = nullptr;
    std::uint64_t events = 0;
  };

  // Of the declarations of each, the one with the most fields.
  std::map<std::string, DeclaredType> declared_types(bool counts) {
    std::map<std::string, DeclaredType> types;
    std::shared_ptr<const Metadata> last;
    query::read_chunks(recordings_, false, [&](const Chunk& chunk, const query::Origin& /*origin*/) {
      if (last.get() == &chunk.metadata()) return;
      last = chunk.metadata().shared_from_this();
      for (const Type& type : last->types()) {
        if (!type.is_event) continue;
        DeclaredType& declared = types[type.modern_name];
        if (declared.type == nullptr || declared.type->fields.size() < type.fields.size()) declared = {last, &type};
      }
    });
    if (!counts) return types;
    const tables::Table table = query::answer_all(recordings_, std::vector<std::string>{counting}).front().rows.table();
    for (std::size_t row = 0; row < table.size(); ++row) {
      const auto found = types.find(std::string(table.at(row, 0).text()));
      if (found != types.end()) found->second.events = static_cast<std::uint64_t>(table.at(row, 1).integer());
    }
    return types;
  }

  std::size_t limit_of(const View& view) const {
    return options_.result.limit != SIZE_MAX ? options_.result.limit : view.rows;
  }

  std::string query_of(const View& view) const {
    return limit_of(view) == SIZE_MAX ? view.query : fmt::format("{} | head({})", view.query, limit_of(view));
  }

  std::vector<query::Answer> answer(std::span<const View> views) {
    std::vector<std::string> queries;
    for (const View& view : views) queries.push_back(query_of(view));
    return queries.empty() ? std::vector<query::Answer>() : query::answer_all(recordings_, queries);
  }

  void begin(std::span<const View> views, bool is_one) {
    is_shared_ = !is_one;
    if (options_.result.format == "table") return;
    data_sink_ = options_.result.sink(to_output());
    if (is_shared_) data_sink_->expect_column("view");
    for (const View& view : views) {
      for (const std::string& column : view.columns) data_sink_->expect_column(column);
    }
    data_sink_->expect_no_more();
  }

  void finish() {
    if (!data_sink_) return;
    data_sink_->finish();
    data_sink_->flush();
  }

  tables::Sink::Print to_output() const {
    return [this](std::string_view text) {
      recordings_.throw_if_cancelled();
      recordings_.end_progress();
      print(text);
    };
  }

  // A name that a recording lacks is no mistake of the user's.
  void print_answer(const View& view, const query::Answer& answer) {
    const tables::Table table = answer.rows.table();
    print_one(view, [&](tables::Sink& sink) { table.write(sink, view.is_form && is_empty(table) ? 0 : SIZE_MAX); });
    if (table.size() == 0 && !is_shared_ && view.query.starts_with("samples/cpu"))
      report("If the recording has wall-clock samples, the view wall-methods shows them");
    if (recordings_.size() > 1 && !is_empty(table) &&
        (absl::StrContains(view.query, "latest(") || absl::StrContains(view.query, "last(")))
      report(
          fmt::format("{}: where the {} recordings differ, the latest value is shown", view.name, recordings_.size()));
    if (table.size() == 0 || answer.origin.empty()) return;
    const std::string origin = absl::StrJoin(answer.origin, ". ") + ".";
    data_sink_ ? detail(origin) : print("\n" + visible(origin) + "\n");
  }

  void print_one(const View& view, absl::FunctionRef<void(tables::Sink&)> write) {
    if (data_sink_) {
      if (options_.shows_query)
        report(fmt::format("{}: {}", view.name, absl::StrReplaceAll(query_of(view), {{"\n    ", " "}, {"\n", " "}})));
      HeadedSink headed(view, *data_sink_, is_shared_);
      return write(headed);
    }
    recordings_.end_progress();
    if (std::exchange(has_printed_, true)) print("\n");
    const auto sink = tables::terminal_sink(
        to_output(),
        {.width = options_.width > 0 ? options_.width : terminal_width(),
         .lists_fields = view.is_form,
         .title = view.title,
         .text = views::text_in_view,
         .null_text = view.null_text,
         .cell_height = options_.cell_height > 0 ? options_.cell_height : view.cell_height,
         .cuts_beginning = options_.truncate.empty() ? view.cuts_beginning : options_.truncate == "beginning",
         .always_columns = options_.width > 0});
    HeadedSink headed(view, *sink, false);
    write(headed);
    if (headed.rows() == 0) print(fmt::format("No events found for '{}'.\n", visible(view.title)));
    if (headed.rows() > 0) sink->finish();
    sink->flush();
    if (!options_.shows_query) return;
    print("\n");
    for (const absl::string_view line : absl::StrSplit(query_of(view), '\n')) print(visible(std::string(line)) + "\n");
  }

  const ViewOptions& options_;
  RecordingSet& recordings_;
  std::unique_ptr<tables::Sink> data_sink_;  // For any format but `table`.
  bool is_shared_ = false;
  bool has_printed_ = false;
};

}  // namespace

void ViewOptions::declare(Flags& flags) {
  constexpr std::size_t most = 100'000;
  flags.add_count("--width", width, "Fit tables into this many columns (default: the terminal's, or any)", 1, most);
  flags.add_choice("--truncate", {"beginning", "end"}, truncate, "Where to cut a text that does not fit");
  flags.add_count("--cell-height", cell_height, "Give a cell up to this many lines, and a stack as many frames", 1,
                  most);
  result.declare(flags);
}

void ViewOptions::print(const std::string& name, RecordingSet& recordings) const {
  Printer printer(*this, recordings);
  const View* named = views::find_view(name);
  if (named != nullptr && named->parts.empty()) return printer.print_views({named, 1}, true);
  if (name == "types") return printer.print_types();
  if (named == nullptr && name != "all-views") return printer.print_events(name);
  std::vector<View> parts;
  if (named != nullptr) {
    for (const std::string& part : named->parts) parts.push_back(*views::find_view(part));
  } else {
    std::ranges::copy_if(views::all_views(), std::back_inserter(parts),
                         [](const View& view) { return view.group != "more"; });
  }
  printer.print_views(parts, false);
}

}  // namespace jfr::app
