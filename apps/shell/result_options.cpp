#include "apps/shell/result_options.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "apps/cli/messages.hpp"

namespace jfr::app {
namespace {

std::unique_ptr<query::RowWriter> writer_for(const ResultOptions& options, const query::RowWriter::Print& print) {
  if (options.format == "csv") return query::csv_writer(print);
  if (options.format != "table") return query::json_writer(print, options.format == "json");
  if (options.tree_depth) return query::tree_writer(print, *options.tree_depth);
  return query::table_writer(print, terminal_width(), options.lists_fields);
}

}  // namespace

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
  return query.write(recordings, *writer_for(*this, to_output), limit);
}

void ResultOptions::print(const query::Rows& rows) const { rows.write(*writer_for(*this, app::print), limit); }

std::size_t terminal_width() {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col == 0 ? 80 : size.ws_col;
}

}  // namespace jfr::app
