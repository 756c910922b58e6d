#include "apps/batch/batch.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "apps/cli/messages.hpp"
#include "libjfr/io/input.hpp"

namespace jfr::app {

namespace fs = std::filesystem;

void Batch::declare(Flags& flags) {
  if (writes_ == Writes::nothing) return;
  flags.section("Output");
  flags.add_text("--output", "FILE", output_, "Write here, replacing it; .zst or .gz compresses").short_name = "-o";
  flags.add_switch("--force", force_, "Replace an existing OUT");
}

std::string Batch::output_name(const std::vector<std::string>& words) const {
  if (output_) return *output_;
  if (words.size() == 2) {
    if (!force_ && words[1] != "-" && fs::is_regular_file(words[1])) {
      throw UsageError(
          fmt::format("{} exists, and a pattern such as *.jfr may have put it here by accident; use --force or "
                      "--output to replace it",
                      words[1]));
    }
    return words[1];
  }
  if (writes_ != Writes::recordings || words[0] == "-") return "-";
  fs::path stem = words[0];
  if (stem.extension() == ".gz" || stem.extension() == ".zst" || stem.extension() == ".lz4" ||
      stem.extension() == ".zip")
    stem.replace_extension();
  if (stem.extension() == ".jfr") stem.replace_extension();
  return stem.string() + "-scrubbed.jfr";
}

int Batch::run(const Invocation& invocation, const std::function<Work(const Item&)>& plan) {
  const std::vector<std::string>& words = invocation.words;
  if (words.empty()) throw UsageError("no recording is given");
  if (words.size() > (writes_ == Writes::nothing || output_ ? 1 : 2)) throw UsageError("too many files are given");

  std::shared_ptr<Input> input;
  Item item{.input_name = words[0], .output_name = output_name(words)};
  item.output_is_stream = item.output_name == "-" || fs::is_other(item.output_name);
  item.open_output = [&] {
    return open_output(item.output_name, {input->permissions(), input->files(), writes_ == Writes::recordings});
  };
  const Work work = plan(item);
  input = open_input(words[0], {.reread = work.passes.size() > 1});
  run_job({input, work.passes}, invocation.pipeline);
  for (const std::string& note : input->notes()) warn(note);
  work.report();
  return exit_success;
}

}  // namespace jfr::app
