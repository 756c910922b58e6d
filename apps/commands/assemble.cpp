#include <fmt/core.h>

#include <filesystem>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"
#include "libjfr/writing/chunk_files.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

class Assemble : public Command {
  void declare(Flags& flags) override {
    declare_input_flags(flags, input_options_);
    flags.add_text("--output", "FILE", output_, "Write here, replacing it; .zst or .gz compresses").short_name = "-o";
    flags.add_switch("--force", force_, "Replace an existing OUT");
  }

  int run(const Invocation& invocation) override {
    std::vector<std::string> names = invocation.words;
    if (names.size() < (output_ ? 1 : 2)) throw UsageError("give a repository folder or recordings, then the output");
    OutputOptions options{.binary = true, .replaces = force_ || output_};
    if (!output_) take_output(names);

    std::vector<std::shared_ptr<Input>> inputs;
    for (const std::string& name : names) {
      const InputOptions how{true, input_options_.salvage, input_options_.repository || fs::is_directory(name)};
      if (how.repository) {
        inputs.push_back(open_input(name, how));
        continue;
      }
      for (const auto& member : open_recordings(name, how).members) inputs.push_back(member.input);
    }
    if (inputs.empty()) throw Error(names.front() + ": no recording is in this archive");
    for (const auto& input : inputs) protect_input(*input, options);

    const Assembled result = assemble(inputs, *open_output(*output_, options));
    for (const auto& input : inputs) warn_of_notes(*input);
    if (output_ != "-") report(fmt::format("Wrote {} chunk(s) to {}", result.chunks, *output_));
    if (result.duplicates > 0) report(fmt::format("Left out {} chunk(s) that were there twice", result.duplicates));
    return exit_success;
  }

  void take_output(std::vector<std::string>& names) {
    output_ = names.back();
    names.pop_back();
    if (!force_ && output_ != "-" && fs::is_regular_file(*output_)) {
      throw UsageError(
          fmt::format("{} exists, and a pattern such as *.jfr may have put it last by accident; name a "
                      "new file, or use --force or --output to replace it",
                      *output_));
    }
  }

  InputOptions input_options_;
  std::optional<std::string> output_;
  bool force_ = false;
};

const bool registered = register_command<Assemble>({
    .name = "assemble",
    .position = {Purpose::cut, 4},
    .summary = "Join a JVM's repository folder, or several recordings, into one file",
    .usage = {"[OPTION...] FOLDER OUT", "[OPTION...] IN... OUT"},
    .description = "A folder's chunk files are taken in the order of their names, and several recordings in the order "
                   "of their start times. A chunk that overlapping dumps both hold is kept once, and one that is still "
                   "open is kept up to its last flush. An empty chunk goes between those of different JVMs, which the "
                   "JDK would otherwise mix up.\n\n"
                   "This command moves chunks and does not redact: use 'scrub' before you share the result.",
    .examples = {"jfr-tool assemble /tmp/2025_01_31_09_00_00_4711 crash.jfr",
                 "jfr-tool assemble dump-*.jfr -o all.jfr"},
});

}  // namespace
}  // namespace jfr::app
