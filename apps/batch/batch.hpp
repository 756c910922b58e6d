#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/batch/runner.hpp"
#include "apps/cli/command.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr::app {

// Takes a command from its file arguments to the Runner: declares the flags for inputs and outputs, and names each
// recording's output.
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
    bool output_is_recording = false;
  };

  using Work = app::Work;

  // Called for one recording at a time, but perhaps while an earlier one's report runs. Throwing ends the run.
  using Planner = std::function<Work(const Item&)>;

  using ItemMaker = std::function<Item(std::size_t index, const std::shared_ptr<Input>& input)>;
  // Reads the recordings as often as it needs to, and returns true; or else does nothing.
  using Rounds = std::function<bool(Runner& runner, const std::string& output, const ItemMaker& item_for)>;

  explicit Batch(Writes writes);

  void declare(Flags& flags);

  // The extension under --output-dir, such as ".csv", and whether a terminal must be spared the output.
  // Without an extension, each output is a folder that the command fills.
  void set_format(std::string extension, bool binary = false);
  // For a dry run: outputs go nowhere, and many recordings need no --output-dir.
  void discard_outputs() { discarding_ = true; }
  // Without --output-dir, several recordings are then taken as one: all items name the same output, which the command
  // opens once, and a chunk that several hold reaches only the first one's last pass.
  void join_recordings() { joins_ = true; }
  bool as_one() const { return joins_ && !output_folder_; }

  bool forces() const { return force_; }
  const std::optional<std::string>& output_folder() const { return output_folder_; }

  // Returns the exit status: an error if any recording failed, or else exit_found if a time window was empty.
  // If the recordings are taken as one, `rounds` may do the work in the place of `plan`.
  int run(const Invocation& invocation, const Planner& plan, const Rounds& rounds = {});

  // For a further output, such as a report on the whole run: as private as the recordings read so far, and none of
  // them.
  OutputOptions shared_output_options() const { return shared_output_; }
  // The names of what the run found in folders, archives and compressed files, and did not read.
  const std::vector<std::string>& skipped() const { return skipped_; }

 private:
  std::optional<std::string> take_output(std::vector<std::string>& words) const;
  std::vector<std::string> name_outputs(const Discovery& found, const std::optional<std::string>& output) const;
  Item item_for(const Runner& runner, std::size_t index, const std::string& output,
                const std::shared_ptr<Input>& input) const;
  bool may_replace(const std::string& output) const;

  Writes writes_;
  std::string extension_;
  bool binary_;
  bool discarding_ = false;
  bool joins_ = false;
  InputOptions input_options_;
  std::vector<std::string> lists_;
  std::optional<std::string> output_;
  std::optional<std::string> output_folder_;
  std::string compression_;
  bool force_ = false;
  bool output_is_last_word_ = false;
  OutputOptions shared_output_;
  std::vector<std::string> skipped_;
};

}  // namespace jfr::app
