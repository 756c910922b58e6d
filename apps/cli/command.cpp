#include "apps/cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "filters/selection/suggestions.hpp"

namespace jfr::app {
namespace {

constexpr std::size_t most_threads = 1024;

std::vector<CommandInfo>& registry() {
  static std::vector<CommandInfo> all;
  return all;
}

}  // namespace

const std::vector<CommandInfo>& commands() { return registry(); }

bool add_command(CommandInfo info) {
  const auto later = std::find_if(registry().begin(), registry().end(), [&](const CommandInfo& other) {
    return std::tie(other.position, other.name) > std::tie(info.position, info.name);
  });
  registry().insert(later, std::move(info));
  return true;
}

const CommandInfo& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const CommandInfo& info : commands()) {
    if (info.name == name) return info;
    names.push_back(info.name);
  }
  throw UsageError(fmt::format("unknown command '{}'{}", name, filters::suggestion(name, names)));
}

Prepared::Prepared(const CommandInfo& info) : command(info.make()) {
  command->declare(flags);
  flags.section("Every command");
  flags
      .add_count("--jobs", invocation.pipeline.threads, "Threads to use (default: one for each core that may be used)",
                 1, most_threads)
      .short_name = "-j";
  flags.add_switch("--quiet", invocation.quiet, "Print no reports or progress, only warnings and errors").short_name =
      "-q";
  flags.add_switch("--verbose", invocation.verbose, "Say more about what is done").short_name = "-v";
  flags.add_switch("--help", wants_help, "Explain the command; -h only lists its options");
}

}  // namespace jfr::app
