#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/shell/recorder.hpp"
#include "apps/shell/references.hpp"

namespace jfr::app {

// Runs the lines of the shell and of scripts.
class Interpreter {
 public:
  explicit Interpreter(const Invocation& invocation) : workspace(invocation) {}

  // A line from the keyboard or a pipe. Reports a mistake, and returns whether there was none.
  bool run_typed(std::string_view line);
  // Throws at the first mistake, naming the line; or with `continue_on_error` reports each, and throws at the end.
  void run_script(const std::string& name, std::string_view text, std::vector<std::string> arguments,
                  bool continue_on_error);

  References references() { return {workspace, frame_->arguments ? &*frame_->arguments : nullptr}; }
  // How many `if`s wait for their `endif`.
  std::size_t open_blocks() const { return frame_->blocks.size(); }
  // Whether a person has typed the running line.
  bool attended() const { return interactive && frame_ == &typed_; }

  // Ends the script, or outside one the shell.
  void exit() { frame_->exited = true; }
  bool exited() const { return frame_->exited; }

  Workspace workspace;
  Recorder recorder;
  bool interactive = false;

 private:
  struct Block {
    bool running = false;
    bool decided = false;  // No later branch may run.
    bool after_else = false;
    std::size_t line = 0;
  };

  // The shell, or one running script.
  struct Frame {
    std::optional<std::vector<std::string>> arguments;
    std::vector<Block> blocks;
    std::size_t line = 0;
    std::size_t depth = 0;
    bool exited = false;
  };

  void execute(std::string_view line);
  bool steer(std::string_view word, std::string_view condition);
  void run_lines(const std::string& name, std::string_view text, bool continue_on_error);

  Frame typed_;
  Frame* frame_ = &typed_;
};

struct ShellCommand {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  void (*run)(Interpreter& shell, std::string_view rest);  // Null for `if` and its like.
};

std::span<const ShellCommand> shell_commands();
const ShellCommand* find_shell_command(std::string_view name);

// Cuts a line after its command. A line that is a query on its own has the command `show`.
std::pair<std::string_view, std::string_view> split_command(std::string_view line);

}  // namespace jfr::app
