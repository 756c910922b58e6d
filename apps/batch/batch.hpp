#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/command.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr::app {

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
  };

  struct Work {
    std::vector<std::shared_ptr<Pass>> passes;
    std::function<void()> report;  // In order, after the last pass has succeeded.
  };

  explicit Batch(Writes writes) : writes_(writes) {}

  void declare(Flags& flags);
  // Returns the exit status.
  int run(const Invocation& invocation, const std::function<Work(const Item&)>& plan);

 private:
  std::string output_name(const std::vector<std::string>& words) const;

  Writes writes_;
  std::optional<std::string> output_;
  bool force_ = false;
};

}  // namespace jfr::app
