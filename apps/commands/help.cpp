#include "apps/cli/help.hpp"

#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"

namespace jfr::app {
namespace {

class Help : public Command {
  int run(const Invocation& invocation) override {
    if (invocation.words.size() > 1) throw UsageError("help takes one command");
    print(invocation.words.empty() ? program_help() : command_help(find_command(invocation.words.front()), false));
    return exit_success;
  }
};

const bool registered = register_command<Help>({.name = "help",
                                                .position = {Purpose::reference, 2},
                                                .summary = "List the commands, or explain one",
                                                .usage = {"[COMMAND]"}});

}  // namespace
}  // namespace jfr::app
