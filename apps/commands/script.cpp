#include "apps/shell/interpreter.hpp"
#include "apps/shell/scripts.hpp"

namespace jfr::app {
namespace {

class Script : public Command {
  void declare(Flags& flags) override {
    flags.add_switch("--continue-on-error", continue_on_error_, "Report a line that fails, and go on to the next");
  }

  int run(const Invocation& invocation) override {
    if (invocation.words.empty()) throw UsageError("no script is given");
    Interpreter shell(invocation);
    run_script_words(shell, invocation.words, continue_on_error_);
    return exit_success;
  }

  bool continue_on_error_ = false;
};

const bool registered = register_command<Script>({
    .name = "script",
    .position = {Purpose::find, 5},
    .summary = "Run a script of shell commands, or a named analysis",
    .usage = {"[OPTION...] FILE|- [ARG...]", "[OPTION...] run NAME [ARG...]", "list"},
    .description =
        "A script has one command of 'jfr-tool shell' on each line. Its arguments are $1, $2 and $@. It stops at the "
        "first error. With the first line '#!/usr/bin/env -S jfr-tool script' it can be run as a program.\n\n"
        "The scripts overview, hot-methods, allocation-by-class, gc-pauses, lock-contention and slow-io are built in, "
        "and take a recording.",
    .examples = {"jfr-tool script run hot-methods app.jfr", "jfr-tool script check.jfrs app.jfr 10ms"},
});

}  // namespace
}  // namespace jfr::app
