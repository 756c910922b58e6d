#include <fmt/core.h>

#include <filesystem>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"
#include "filters/jfrpath/literals.hpp"
#include "libjfr/io/recording_names.hpp"
#include "libjfr/writing/chunk_files.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

std::uint64_t parse_size(std::string text) {
  // The JVM's own options take k, m and g for powers of 1,024.
  const std::size_t short_unit = text.empty() ? std::string::npos : std::string_view("kKmMgG").find(text.back());
  if (short_unit != std::string::npos)
    text.replace(text.size() - 1, 1, std::array{"KiB", "MiB", "GiB"}[short_unit / 2]);
  const auto literal = jfrpath::parse_number(text);
  const bool is_size = literal && (literal->unit == jfrpath::Unit::none || literal->unit == jfrpath::Unit::bytes);
  const auto* bytes = is_size ? std::get_if<jfrpath::Integer>(&literal->value) : nullptr;
  if (bytes == nullptr || *bytes < 1 || *bytes > INT64_MAX) {
    throw UsageError("--max-size takes a positive size, such as 5000000, 20MB or 1GiB");
  }
  return static_cast<std::uint64_t>(*bytes);
}

std::string stem_of(const std::string& input) {
  if (input == "-") return "recording";
  const fs::path path = fs::absolute(input).lexically_normal();
  return recording_stem((path.has_filename() ? path : path.parent_path()).filename().string());
}

class Disassemble : public Command {
  void declare(Flags& flags) override {
    flags.add_text("--output", "DIR", folder_, "Write the files here (default: the current folder)").short_name = "-o";
    flags.add_count("--max-chunks", limits_.chunks,
                    "At most this many chunks in a file (default without --max-size: 5)", 1);
    flags.add({.name = "--max-size",
               .value_name = "SIZE",
               .help = "At most this many bytes in a file, such as 20MB; a larger chunk gets a file to itself",
               .set = [this](const std::string& text) { limits_.bytes = parse_size(text); }});
    flags.add_switch("--force", force_, "Replace existing files");
    declare_input_flags(flags, input_options_);
  }

  int run(const Invocation& invocation) override {
    if (invocation.words.size() != 1) throw UsageError("give one recording; --output names the folder to write to");
    if (limits_.chunks == SIZE_MAX && limits_.bytes == UINT64_MAX) limits_.chunks = 5;
    input_options_.reread = true;
    const auto input = open_input(invocation.words.front(), input_options_);
    const std::vector<RecordingPiece> pieces = plan_pieces(*input, limits_);
    const std::vector<fs::path> paths = name_pieces(stem_of(invocation.words.front()), pieces.size());

    disassemble(*input, pieces, [&](std::size_t index) {
      return open_output(paths[index], {input->permissions(), input->files(), true, true, force_});
    });
    warn_of_notes(*input);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      const RecordingPiece& piece = pieces[index];
      report(fmt::format("Wrote {}: {} chunk(s), {} bytes", paths[index].string(), piece.chunks, piece.bytes));
      if (piece.bytes > limits_.bytes)
        warn(paths[index].string() + " is over --max-size, because a chunk cannot be split");
    }
    return exit_success;
  }

  // Numbers of equal width, so that the names sort in order.
  std::vector<fs::path> name_pieces(const std::string& stem, std::size_t count) const {
    std::vector<fs::path> paths;
    for (std::size_t index = 0; index < count; ++index) {
      paths.push_back(fs::path(folder_.value_or("")) /
                      fmt::format("{}_{:0{}}.jfr", stem, index, std::to_string(count - 1).size()));
      if (!force_ && fs::exists(paths.back())) {
        throw Error(paths.back().string() + " exists; choose another folder with --output, or use --force");
      }
    }
    return paths;
  }

  std::optional<std::string> folder_;
  PieceLimits limits_;
  bool force_ = false;
  InputOptions input_options_;
};

const bool registered = register_command<Disassemble>({
    .name = "disassemble",
    .position = {Purpose::cut, 3},
    .summary = "Split a recording between its chunks into smaller files",
    .usage = {"[OPTION...] IN"},
    .description = "The files of app.jfr are app_0.jfr, app_1.jfr and so on, and each is a recording.\n\n"
                   "This command moves chunks and does not redact: use 'scrub' before you share the result.",
    .examples = {"jfr-tool disassemble --max-chunks 1 app.jfr",
                 "jfr-tool disassemble --max-size 50MB --output parts app.jfr"},
});

}  // namespace
}  // namespace jfr::app
