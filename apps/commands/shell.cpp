#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"
#include "apps/shell/interpreter.hpp"
#include "apps/shell/interrupt.hpp"
#include "apps/shell/line_editor.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

std::string prompt_of(const Interpreter& shell) {
  if (shell.open_blocks() > 0) return fmt::format("...({})> ", shell.open_blocks());
  const bool several = shell.workspace.sessions().size() > 1;
  return several ? fmt::format("jfr {}> ", visible(shell.workspace.current()->alias)) : "jfr> ";
}

int converse(Interpreter& shell) {
  shell.interactive = true;
  catch_interrupts();
  report("Type a query, or 'help'. Tab completes, and 'script run overview' shows what a recording holds.");
  LineEditor editor(shell.workspace);
  while (!shell.exited()) {
    const std::optional<std::string> line = editor.read(prompt_of(shell));
    if (!line) break;
    shell.run_typed(*line);
  }
  return exit_success;
}

int read_commands(Interpreter& shell) {
  bool all_well = true;
  for (std::string line; !shell.exited() && std::getline(std::cin, line);) all_well = shell.run_typed(line) && all_well;
  return all_well ? exit_success : exit_error;
}

class Shell : public Command {
  void declare(Flags& flags) override { declare_input_flags(flags, input_); }

  int run(const Invocation& invocation) override {
    Interpreter shell(invocation);
    for (const std::string& path : invocation.words) {
      if (path == "-")
        throw UsageError("the shell reads its commands from standard input, so a recording cannot come from there");
      shell.workspace.open(path, std::nullopt, input_);
    }
    return ::isatty(STDIN_FILENO) != 0 ? converse(shell) : read_commands(shell);
  }

  InputOptions input_;
};

const bool registered = register_command<Shell>({
    .name = "shell",
    .position = {Purpose::find, 4},
    .summary = "Explore recordings interactively",
    .usage = {"[OPTION...] [IN...]"},
    .description =
        "Type JfrPath queries and commands; 'help' lists them. Tab completes commands, event types, fields and "
        "operators, and Ctrl-C cancels a query. The last IN is the current recording.\n\n"
        "Commands can also come from a pipe. Then the exit status is 2 if any of them failed.",
    .examples = {"jfr-tool shell app.jfr", "jfr-tool shell before.jfr after.jfr"},
});

}  // namespace
}  // namespace jfr::app
