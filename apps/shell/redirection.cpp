#include "apps/shell/redirection.hpp"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "apps/shell/folders.hpp"
#include "apps/shell/words.hpp"
#include "libjfr/io/compressed_output.hpp"
#include "libjfr/io/file.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

// In the others, > compares or is text.
bool can_redirect(std::string_view command) { return command != "echo" && command != "set" && command != "let"; }

// The one that the file's name implies, for a command that prints rows.
std::string format_flag(std::string_view command, std::string_view rest, fs::path file) {
  if (compression_for(file) != Compression::none) file.replace_extension();
  const std::string extension = file.extension();
  const bool is_known = extension == ".csv" || extension == ".json" || extension == ".jsonl";
  const bool prints_rows = command != "script" && command != "help" && command != "record";
  return is_known && prints_rows && rest.find("--format") == std::string_view::npos ? " --format " + extension.substr(1)
                                                                                    : "";
}

// As private as the open recordings, and none of them.
OutputOptions options_for(const Workspace& workspace) {
  OutputOptions options;
  for (const auto& session : workspace.sessions()) {
    options.permissions.restrict_to(session->recordings.found().permissions);
    std::ranges::copy(session->recordings.found().files, std::back_inserter(options.inputs));
  }
  return options;
}

void copy(const File& from, Output& to) {
  std::array<char, 1 << 16> block{};
  for (std::size_t size = 0; (size = from.read(block)) > 0;) to.write(as_bytes({block.data(), size}));
}

}  // namespace

void run_redirected(Interpreter& shell, const ShellCommand& command, std::string_view rest) {
  const std::vector<std::string_view> words = split_words(rest);
  const auto sign = std::ranges::find_if(words, [](std::string_view word) { return word.starts_with('>'); });
  if (sign == words.end() || !can_redirect(command.name)) return command.run(shell, rest);

  const bool appends = sign->starts_with(">>");
  const std::vector<std::string> names =
      shell.references().words({sign->data() + (appends ? 2 : 1), std::to_address(rest.end())});
  if (names.size() != 1)
    throw Error("> takes the name of one file, at the end of the line; a condition goes in brackets");
  const std::string name = with_home(names[0]);
  if (jfrpath::parse_number(name)) throw Error("> writes to a file; a condition goes in brackets, or in filter()");
  if (is_recording_file(name)) throw Error(name + " is a recording, and is kept");
  if (name.ends_with(".html")) throw Error("> writes text; 'jfr-tool convert IN OUT.html' makes a flame graph");
  if (appends && compression_for(name) != Compression::none) throw Error(">> cannot add to a compressed file");
  rest = trimmed(rest.substr(0, sign->data() - rest.data()));

  const File printed = File::unnamed(fs::temp_directory_path(), 0600, "a temporary file");
  {
    const File terminal = File::duplicate(STDOUT_FILENO, "standard output");
    const absl::Cleanup restore = [&] { ::dup2(terminal.descriptor(), STDOUT_FILENO); };
    if (::dup2(printed.descriptor(), STDOUT_FILENO) < 0) throw_system_error(name, "write");
    command.run(shell, trimmed(std::string(rest) + format_flag(command.name, rest, name)));
  }
  const std::unique_ptr<Output> output = open_output(name, options_for(shell.workspace));
  if (appends && fs::is_regular_file(name)) copy(File::open(name, O_RDONLY), *output);
  ::lseek(printed.descriptor(), 0, SEEK_SET);
  copy(printed, *output);
  output->commit();
}

}  // namespace jfr::app
