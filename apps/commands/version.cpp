#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"

namespace jfr::app {
namespace {

class Version : public Command {
  int run(const Invocation& invocation) override {
    if (!invocation.words.empty()) throw UsageError("version takes no arguments");
    print("jfr-tool " JFR_VERSION "\n");
    return exit_success;
  }
};

const bool registered = register_command<Version>(
    {.name = "version", .position = {Purpose::reference, 3}, .summary = "Print the version", .usage = {""}});

}  // namespace
}  // namespace jfr::app
