#include "apps/cli/help.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <array>
#include <optional>

namespace jfr::app {
namespace {

constexpr std::size_t line_width = 100;
// By Purpose.
constexpr std::array headings{"Share a recording", "Cut it down (scrub also filters)",
                              "Load a fleet",      "Find a problem",
                              "Write a program",   "Reference"};

// `line` is what the first line starts with.
std::string wrapped(std::string line, const std::string& text, std::size_t indent) {
  std::string lines;
  if (line.size() + 2 > indent && !line.empty()) lines = std::exchange(line, "") + '\n';
  line.resize(indent, ' ');
  for (const auto word : absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
    if (line.size() > indent && line.size() + word.size() >= line_width)
      lines += std::exchange(line, std::string(indent, ' ')) + '\n';
    if (line.size() > indent) line += ' ';
    line.append(word.data(), word.size());
  }
  return lines + line + '\n';
}

}  // namespace

std::string program_help() {
  std::string help =
      "jfr-tool scrubs, converts and queries Java Flight Recorder files.\n\n"
      "Usage: jfr-tool COMMAND [OPTION...] [ARGUMENT...]\n";
  std::optional<Purpose> purpose;
  for (const CommandInfo& info : commands()) {
    if (std::exchange(purpose, info.position.first) != info.position.first)
      help += fmt::format("\n{}:\n", headings.at(static_cast<std::size_t>(*purpose)));
    help += wrapped("  " + info.name, info.summary, 16);
  }
  return help +
         "\n'jfr-tool help COMMAND' explains a command. The exit status is 0 on success, 1 when a check "
         "finds\nsomething, and 2 on any error.\n";
}

std::string command_help(const CommandInfo& info, bool brief) {
  std::string help = info.summary + ".\n\n";
  const char* lead = "Usage:";
  for (const std::string& usage : info.usage)
    help += fmt::format("{:6} jfr-tool {} {}\n", std::exchange(lead, ""), info.name, usage);
  if (!brief) {
    const std::string description = description_of(info);
    for (const auto paragraph : absl::StrSplit(description, "\n\n", absl::SkipEmpty())) {
      help += '\n' + wrapped("", std::string(paragraph), 0);
    }
  }
  const Prepared prepared(info);
  std::string section;
  for (const Flag& flag : prepared.flags.all()) {
    if (flag.section != section) help += fmt::format("\n{}:\n", section = flag.section);
    const std::string spelling = fmt::format("  {}{}{}{}", flag.short_name.empty() ? "" : flag.short_name + ", ",
                                             flag.name, flag.value_name.empty() ? "" : " ", flag.value_name);
    help += wrapped(spelling, flag.help, 30);
  }
  if (!brief && !info.examples.empty()) {
    help += "\nExamples:\n";
    for (const std::string& example : info.examples) help += fmt::format("  {}\n", example);
  }
  return help;
}

}  // namespace jfr::app
