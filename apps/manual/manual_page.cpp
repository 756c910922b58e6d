#include "apps/manual/manual_page.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "apps/cli/command.hpp"

namespace jfr::app {
namespace {

constexpr std::string_view page_form = R"(.TH JFR\-TOOL 1 "" "jfr-tool {version}" "User Commands"
.nh
.ad l
.SH NAME
jfr\-tool \- scrub, convert and query Java Flight Recorder files
.SH SYNOPSIS
\fBjfr\-tool\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIARGUMENT\fR...]
.SH DESCRIPTION
Results go to standard output and messages to standard error.
A file named \- is standard input or output.
Options may follow file names.
An output file appears whole or not at all, and an input is never overwritten.
{overview}.SH OPTIONS OF EVERY COMMAND
{common}.SH COMMANDS
{commands}.SH EXIT STATUS
0 on success, 1 when a check finds something, and 2 on any error.
.SH SEE ALSO
.BR jfr (1),
and the pages installed in \fIshare/doc/jfr\-tool\fR.
)";

// So that what is copied from the page is what must be typed.
std::string escaped(const std::string& text) {
  return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"},
                                            {"-", "\\-"},
                                            {"'", "\\(aq"},
                                            {"`", "\\(ga"},
                                            {"\"", "\\(dq"},
                                            {"^", "\\(ha"},
                                            {"~", "\\(ti"},
                                            {"\n", "\n\\&"}});
}

std::string entry_of(const Flag& flag) {
  std::string names = fmt::format("\\fB{}\\fR", escaped(flag.name));
  if (!flag.short_name.empty()) names = fmt::format("\\fB{}\\fR, {}", escaped(flag.short_name), names);
  if (!flag.value_name.empty()) names += fmt::format(" \\fI{}\\fR", escaped(flag.value_name));
  return fmt::format(".TP\n{}\n{}\n", names, escaped(flag.help));
}

std::string section_of(const CommandInfo& info, std::size_t common_flags) {
  std::string text = fmt::format(".SS {}\n", escaped(info.name));
  for (const std::string& usage : info.usage) {
    text += fmt::format("\\fBjfr\\-tool {}\\fR {}\n.br\n", escaped(info.name), escaped(usage));
  }
  const std::string prose = fmt::format("{}.\n\n{}", info.summary, description_of(info));
  for (const auto paragraph : absl::StrSplit(prose, "\n\n", absl::SkipEmpty())) {
    text += fmt::format(".PP\n{}\n", escaped(std::string(paragraph)));
  }
  const Prepared prepared(info);
  const std::span<const Flag> flags = prepared.flags.all();
  std::string heading;
  for (const Flag& flag : flags.first(flags.size() - common_flags)) {
    if (flag.section != heading) text += fmt::format(".PP\n{}:\n", escaped(heading = flag.section));
    text += entry_of(flag);
  }
  if (info.examples.empty()) return text;
  text += ".PP\nExamples:\n.RS\n.EX\n";
  for (const std::string& example : info.examples) text += escaped(example) + '\n';
  return text + ".EE\n.RE\n";
}

}  // namespace

std::string manual_page() {
  const Prepared plainest(find_command("help"));
  std::string common;
  for (const Flag& flag : plainest.flags.all()) common += entry_of(flag);
  std::string overview;
  std::string sections;
  for (const CommandInfo& info : commands()) {
    overview += fmt::format(".TP 14\n\\fB{}\\fR\n{}\n", escaped(info.name), escaped(info.summary));
    sections += section_of(info, plainest.flags.all().size());
  }
  return fmt::format(page_form, fmt::arg("version", JFR_VERSION), fmt::arg("overview", overview),
                     fmt::arg("common", common), fmt::arg("commands", sections));
}

}  // namespace jfr::app
