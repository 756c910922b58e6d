#include "apps/shell/result_options.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "apps/cli/messages.hpp"

namespace jfr::app {

std::unique_ptr<tables::Sink> ResultOptions::sink(const tables::Sink::Print& print) const {
  if (format == "csv") return tables::csv_sink(print, ::isatty(STDOUT_FILENO) != 0);
  if (format != "table") return tables::json_sink(print, format == "json");
  if (tree_depth) return query::tree_sink(print, *tree_depth);
  return tables::terminal_sink(print, {.width = terminal_width(), .lists_fields = lists_fields});
}

void ResultOptions::declare(Flags& flags) {
  flags.add_choice("--format", {"table", "json", "jsonl", "csv"}, format, "How to print the rows (default: table)");
  flags.add_count("--limit", limit, "Print at most this many rows");
}

std::size_t ResultOptions::print(query::Query& query, RecordingSet& recordings) const {
  const auto to_output = [&](std::string_view text) {
    recordings.throw_if_cancelled();
    if (::isatty(STDOUT_FILENO) != 0) recordings.end_progress();
    app::print(text);
  };
  return query.write(recordings, *sink(to_output), limit);
}

void ResultOptions::print(const tables::Table& table) const { table.write(*sink(app::print), limit); }

std::size_t terminal_width() {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col == 0 ? 80 : size.ws_col;
}

}  // namespace jfr::app
