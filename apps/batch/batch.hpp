#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/command.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr::app {

struct Discovery;

// Takes a command from its file arguments to the pipeline: finds the recordings, names their outputs, runs the work
// that the command plans for each, and reports failures.
class Batch {
 public:
  enum class Writes : std::uint8_t { nothing, recordings, text };

  struct Item {
    std::string input_name;
    bool one_of_many = false;
    std::string output_name;        // `-` is standard output.
    bool output_is_stream = false;  // What has been written cannot be taken back.
    OutputOpener open_output;
    std::shared_ptr<const Input> input;
  };

  struct Work {
    std::vector<std::shared_ptr<Pass>> passes;
    std::function<void()> report;  // In order, after the last pass has succeeded.
  };

  // Called for one recording at a time, but perhaps while an earlier one's report runs. Throwing ends the run.
  using Planner = std::function<Work(const Item&)>;

  explicit Batch(Writes writes);

  void declare(Flags& flags);

  // The extension under --output-dir, such as ".csv", and whether a terminal must be spared the output.
  // Without an extension, each output is a folder that the command fills.
  void set_format(std::string extension, bool binary = false);
  // For a dry run: outputs go nowhere, and many recordings need no --output-dir.
  void discard_outputs() { discarding_ = true; }
  // For a command that vouches for all it is given: what is skipped gets a warning, which --quiet does not hide.
  void warn_of_skipped() { warns_of_skipped_ = true; }

  // Returns the exit status, which is an error if any recording failed.
  int run(const Invocation& invocation, const Planner& plan);

  // For a further output, such as a report on the whole run: as private as the recordings read so far, and none of
  // them.
  OutputOptions shared_output_options() const { return shared_output_; }
  // The names of what the run found in folders and archives, and did not read.
  const std::vector<std::string>& skipped() const { return skipped_; }

 private:
  class Run;

  std::optional<std::string> take_output(std::vector<std::string>& words) const;
  std::vector<std::string> name_outputs(const Discovery& found, const std::optional<std::string>& output) const;

  Writes writes_;
  std::string extension_;
  bool binary_;
  bool discarding_ = false;
  bool warns_of_skipped_ = false;
  InputOptions input_options_;
  std::vector<std::string> lists_;
  std::optional<std::string> output_;
  std::optional<std::string> output_folder_;
  std::string compression_;
  bool force_ = false;
  OutputOptions shared_output_;
  std::vector<std::string> skipped_;
};

}  // namespace jfr::app
