#include "apps/batch/batch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "apps/batch/file_list.hpp"
#include "apps/batch/input_flags.hpp"
#include "apps/batch/output_names.hpp"
#include "apps/cli/messages.hpp"
#include "libjfr/io/recording_names.hpp"

namespace jfr::app {

namespace fs = std::filesystem;

Batch::Batch(Writes writes)
    : writes_(writes), extension_(writes == Writes::text ? ".jsonl" : ".jfr"), binary_(writes == Writes::recordings) {}

void Batch::set_format(std::string extension, bool binary) {
  extension_ = std::move(extension);
  binary_ = binary;
}

void Batch::declare(Flags& flags) {
  declare_input_flags(flags, input_options_);
  declare_file_lists(flags, lists_);
  if (writes_ == Writes::nothing) return;
  flags.section("Output");
  flags.add_text("--output", "FILE", output_, "Write here, replacing it; .zst or .gz compresses").short_name = "-o";
  flags.add_text("--output-dir", "DIR", output_folder_, "Write a file for each recording here, mirroring folders");
  flags.add_choice("--compress", {"zst", "gz"}, compression_, "Compress the files under --output-dir");
  flags.add_switch("--force", force_, "Replace an existing OUT");
}

int Batch::run(const Invocation& invocation, const Planner& plan, const Rounds& rounds) {
  std::vector<std::string> names = invocation.words;
  const std::optional<std::string> output = take_output(names);
  output_is_last_word_ = output && !output_;
  add_listed_names(names, lists_);

  Runner runner(names, input_options_, invocation, output_folder_);
  const std::vector<std::string> outputs = name_outputs(runner.found(), output);
  const bool results_fill_terminal =
      writes_ != Writes::nothing && !discarding_ && outputs.front() == "-" && ::isatty(STDOUT_FILENO) != 0;
  const ItemMaker make_item = [&](std::size_t index, const std::shared_ptr<Input>& input) {
    shared_output_.permissions = runner.found().permissions;
    return item_for(runner, index, outputs[index], input);
  };
  const auto plan_item = [&](std::size_t index, const auto& input) { return plan(make_item(index, input)); };
  shared_output_.inputs = runner.found().files;
  try {
    if (!as_one() || !rounds || !rounds(runner, outputs.front(), make_item))
      runner.run({.plan = plan_item, .as_one = as_one(), .shows_progress = !results_fill_terminal});
  } catch (const OutputClosed&) {
    if (runner.failures() == 0) throw;
    return exit_error;
  }
  for (const Discovery::Skip& skip : runner.found().skipped) skipped_.push_back(skip.name);
  if (runner.failures() == 0) return runner.empty_windows() > 0 ? exit_found : exit_success;
  complain(fmt::format("{} of {} recordings failed", runner.failures(), runner.size()));
  return exit_error;
}

Batch::Item Batch::item_for(const Runner& runner, std::size_t index, const std::string& output,
                            const std::shared_ptr<Input>& input) const {
  const OutputOptions options{input->permissions(), input->files(), binary_, output_folder_.has_value(),
                              may_replace(output)};
  const auto open = [this, output, options, all = as_one() ? runner.found().permissions : Permissions()] {
    if (discarding_) return discarding_output();
    OutputOptions chosen = options;
    chosen.permissions.restrict_to(all);
    if (as_one()) chosen.inputs = shared_output_.inputs;
    return open_output(output, chosen);
  };
  std::error_code ignored;
  return {.input_name = runner.found().recordings[index].name,
          .one_of_many = runner.many(),
          .output_name = output,
          .output_is_stream = !discarding_ && (output == "-" || fs::is_other(output, ignored)),
          .open_output = open,
          .input = input,
          .output_is_recording = writes_ == Writes::recordings};
}

// take_output() has refused what is there now. This is for what appears during the run.
bool Batch::may_replace(const std::string& output) const {
  const bool text_as_recording = writes_ == Writes::text && is_recording_name(fs::path(output).filename().string());
  return force_ || (!output_is_last_word_ && !text_as_recording);
}

// Takes the output's name out of `words`, if it is there.
std::optional<std::string> Batch::take_output(std::vector<std::string>& words) const {
  if (output_ && output_folder_) throw UsageError("--output and --output-dir cannot be used together");
  if (output_ == "" || output_folder_ == "") throw UsageError("the name of the output is empty");
  if (!compression_.empty() && !output_folder_)
    throw UsageError("--compress needs --output-dir; a single output is compressed if it is named .zst or .gz");
  if (writes_ == Writes::text && output_ && !force_ && is_recording_file(*output_)) {
    throw UsageError(
        fmt::format("{} is a recording, and a pattern such as *.jfr may have made it the output by accident; name "
                    "another output, or use --force to replace it",
                    *output_));
  }
  if (writes_ == Writes::nothing || output_ || output_folder_ || !lists_.empty() || words.size() != 2) return output_;

  std::error_code ignored;  // Opening the output reports it.
  const fs::file_status second = words[1] == "-" ? fs::file_status() : fs::status(words[1], ignored);
  if (discarding_ && fs::exists(second)) return std::nullopt;
  if (!extension_.empty() && (fs::is_directory(second) || words[1].ends_with('/')))
    throw UsageError(fmt::format("{0} is a folder; to write into it, use --output-dir {0}", words[1]));
  if (!force_ && fs::is_regular_file(second) && words[1] != "/dev/stdout") {
    throw UsageError(
        fmt::format("{} exists, and a pattern such as *.jfr may have put it here by accident; use --force "
                    "or --output to replace it, or --output-dir to read both",
                    words[1]));
  }
  std::string output = std::move(words[1]);
  words.pop_back();
  return output;
}

std::vector<std::string> Batch::name_outputs(const Discovery& found, const std::optional<std::string>& output) const {
  if (output_folder_)
    return names_under(*output_folder_, found, extension_ + (compression_.empty() ? "" : ".") + compression_);
  const std::size_t count = found.recordings.size();
  const bool many = count > 1 || found.walked;
  if (writes_ == Writes::nothing || (many && discarding_)) return {count, "-"};
  if (as_one()) return {count, output.value_or("-")};
  if (many) {
    throw UsageError(found.walked ? "a folder of recordings needs --output-dir; if it holds the chunk files of one "
                                    "recording, use --repository"
                                  : fmt::format("{} recordings are given, and more than one need --output-dir", count));
  }
  if (output) return {*output};
  return {writes_ == Writes::recordings ? name_beside(found.recordings.front()) : "-"};
}

}  // namespace jfr::app
