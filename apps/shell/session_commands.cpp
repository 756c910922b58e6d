#include <fmt/core.h>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"
#include "apps/shell/commands.hpp"
#include "apps/shell/folders.hpp"
#include "apps/shell/result_options.hpp"

namespace jfr::app::shell {

using tables::Cell;

void open(Interpreter& shell, std::string_view rest) {
  std::optional<std::string> alias;
  InputOptions input;
  Flags flags;
  flags.add_text("--alias", "NAME", alias, "");
  declare_input_flags(flags, input);
  const std::string path = with_home(parse(shell, "open", rest, 1, 1, flags)[0]);
  if (path == "-" && shell.interactive) throw Error("standard input is the keyboard here; name a file");
  const Session& session = shell.workspace.open(path, alias, input);
  if (shell.attended()) report(fmt::format("Opened {} as {}", path, session.alias));
}

void sessions(Interpreter& shell, std::string_view rest) {
  ResultOptions result;
  Flags flags;
  result.declare(flags);
  parse(shell, "sessions", rest, 0, 0, flags);
  tables::Table table{"id", "name", "path", "current"};
  for (const auto& session : shell.workspace.sessions()) {
    table.add_row({Cell::integer(session->id), Cell::text(session->alias), Cell::text(session->path),
                   Cell::text(session == shell.workspace.current() ? "*" : "")});
  }
  result.print(table);
}

void use(Interpreter& shell, std::string_view rest) { shell.workspace.use(parse(shell, "use", rest, 1, 1)[0]); }

void close(Interpreter& shell, std::string_view rest) {
  bool all = false;
  Flags flags;
  flags.add_switch("--all", all, "");
  const std::vector<std::string> names = parse(shell, "close", rest, 0, 1, flags);
  Workspace& workspace = shell.workspace;
  if (!all) return workspace.close(names.empty() ? *workspace.current() : *workspace.find(names[0]));
  while (workspace.has_current()) workspace.close(*workspace.current());
}

void info(Interpreter& shell, std::string_view rest) {
  ResultOptions result{.lists_fields = true};
  Flags flags;
  result.declare(flags);
  const std::vector<std::string> names = parse(shell, "info", rest, 0, 1, flags);
  Session& session = names.empty() ? *shell.workspace.current() : *shell.workspace.find(names[0]);
  const Summary& summary = session.summary();
  Summary::Row events;
  std::size_t types = 0;
  for (const auto& [name, row] : summary.events) {
    events += row;
    if (row.count > 0) ++types;
  }
  const std::uint64_t bytes =
      events.bytes + summary.metadata.bytes + summary.checkpoints.bytes + summary.chunks * ChunkHeader::encoded_size;
  tables::Table table{"name", "path", "format", "start", "duration", "size", "chunks", "events", "eventTypes"};
  table.add_row({Cell::text(session.alias), Cell::text(session.path), Cell::text(summary.version),
                 Cell::integer(summary.start_nanos, Unit::timestamp),
                 Cell::integer(summary.duration_nanos, Unit::timespan), Cell::integer(bytes, Unit::bytes),
                 Cell::integer(summary.chunks), Cell::integer(events.count), Cell::integer(types)});
  result.print(table);
}

}  // namespace jfr::app::shell
