#include "apps/cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/command.hpp"
#include "apps/cli/help.hpp"
#include "apps/cli/messages.hpp"
#include "libjfr/io/output.hpp"
#include "libjfr/pipeline/stage_clock.hpp"

namespace jfr::app {
namespace {

int run_command(const CommandInfo& info, const std::vector<std::string>& arguments) {
  const auto end_of_flags = std::find(arguments.begin(), arguments.end(), "--");
  const bool brief = std::find(arguments.begin(), end_of_flags, "-h") != end_of_flags;
  Prepared prepared(info);
  if (!brief) prepared.invocation.words = parse_arguments(prepared.flags, arguments);
  if (brief || prepared.wants_help) {
    print(command_help(info, brief));
    return exit_success;
  }
  configure_messages(prepared.invocation.quiet, prepared.invocation.verbose);
  const int status = prepared.command->run(prepared.invocation);
  const auto millis = [](Stage stage) {
    return StageClock::total(stage) / std::chrono::duration<double, std::milli>(1);
  };
  if (millis(Stage::split) > 0) {
    detail(fmt::format("On one thread at a time: {:.1f} ms to split, {:.1f} ms to cut, {:.1f} ms to deliver",
                       millis(Stage::split), millis(Stage::cut), millis(Stage::deliver)));
  }
  return status;
}

}  // namespace

int run(std::vector<std::string> arguments) {
  std::string help = "jfr-tool --help";
  try {
    if (arguments.empty()) throw UsageError("no command is given");
    std::string name = arguments.front();
    arguments.erase(arguments.begin());
    if (name == "--help" || name == "-h") name = "help";
    if (name == "--version") name = "version";
    if (name.starts_with('-')) throw UsageError(fmt::format("the command comes first, before {}", name));
    const CommandInfo& info = find_command(name);
    help = fmt::format("jfr-tool {} --help", name);
    return run_command(info, arguments);
  } catch (const OutputClosed&) {
    return exit_success;
  } catch (const UsageError& error) {
    complain(fmt::format("{}\nSee '{}'.", error.what(), help));
  } catch (const std::exception& error) {
    complain(explain(error));
  }
  return exit_error;
}

}  // namespace jfr::app
