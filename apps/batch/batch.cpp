#include "apps/batch/batch.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "apps/batch/batch_run.hpp"
#include "apps/batch/file_list.hpp"
#include "apps/batch/input_flags.hpp"
#include "apps/batch/output_names.hpp"
#include "apps/cli/messages.hpp"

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

int Batch::run(const Invocation& invocation, const Planner& plan) {
  std::vector<std::string> names = invocation.words;
  const std::optional<std::string> output = take_output(names);
  add_listed_names(names, lists_);

  Discovery found = discover(names, input_options_, output_folder_);
  report_skipped(found, invocation.verbose, warns_of_skipped_ ? warn : report);
  for (const Discovery::Skip& skip : found.skipped) skipped_.push_back(skip.name);
  if (found.recordings.empty()) throw Error(names.front() + ": no recording is in this folder or below it");
  shared_output_.inputs = found.files;
  std::vector<std::string> outputs = name_outputs(found, output);
  return Run(*this, std::move(found), std::move(outputs), invocation, plan).run();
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
  if (many) {
    throw UsageError(found.walked ? "a folder of recordings needs --output-dir; if it holds the chunk files of one "
                                    "recording, use --repository"
                                  : fmt::format("{} recordings are given, and more than one need --output-dir", count));
  }
  if (output) return {*output};
  return {writes_ == Writes::recordings ? name_beside(found.recordings.front()) : "-"};
}

}  // namespace jfr::app
