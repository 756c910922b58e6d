#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "apps/cli/flags.hpp"
#include "libjfr/pipeline/pipeline.hpp"

namespace jfr::app {

inline constexpr int exit_success = 0;
inline constexpr int exit_found = 1;  // A check found something.
inline constexpr int exit_error = 2;

// What every command is given besides its own flags.
struct Invocation {
  std::vector<std::string> words;  // The arguments that are no flags.
  PipelineOptions pipeline;
  bool quiet = false;
  bool verbose = false;
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Flags& /*flags*/) {}
  // Returns the exit status, or throws.
  virtual int run(const Invocation& invocation) = 0;
};

// What people come to do. Help and the manual are in this order.
enum class Purpose : std::uint8_t { share, cut, load, find, program, reference };

struct CommandInfo {
  std::string name;
  std::pair<Purpose, int> position;  // In the list of commands.
  std::string summary;               // One line, without a full stop.
  std::vector<std::string> usage;    // Each is what follows the command's name.
  std::string description;           // Paragraphs, with an empty line between them. Help wraps them.
  std::vector<std::string> examples;
  // For what takes time to work out. Either may be null.
  std::vector<std::string> (*first_words)() = nullptr;  // That complete the word before the file names.
  std::string (*more_description)() = nullptr;
  std::function<std::unique_ptr<Command>()> make;
};

inline std::string description_of(const CommandInfo& info) {
  return info.description + (info.more_description != nullptr ? info.more_description() : "");
}

// By position.
const std::vector<CommandInfo>& commands();
// Throws UsageError.
const CommandInfo& find_command(const std::string& name);

bool add_command(CommandInfo info);

// A command's file ends with `const bool registered = register_command<ItsClass>({…});`.
template <class Implementation>
bool register_command(CommandInfo info) {
  info.make = [] { return std::make_unique<Implementation>(); };
  return add_command(std::move(info));
}

// A command with all its flags, those that every command takes included.
struct Prepared {
  explicit Prepared(const CommandInfo& info);
  Prepared(const Prepared&) = delete;

  std::unique_ptr<Command> command;
  Flags flags;
  Invocation invocation;
  bool wants_help = false;
};

}  // namespace jfr::app
