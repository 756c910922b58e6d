#pragma once

#include <optional>
#include <string>

#include "apps/shell/workspace.hpp"
#include "libjfr/io/file.hpp"

namespace jfr::app {

// Saves typed commands as a script, a line at a time.
class Recorder {
 public:
  // The script starts by opening what is open now, and setting what is set.
  void start(const std::string& path, Workspace& workspace);
  // Does nothing unless it has been started.
  void add(std::string_view line);
  void stop();

  // Empty when it is not recording.
  const std::string& path() const { return path_; }

 private:
  void add_variables(const Variables& variables, const Session* about, std::string_view option);

  std::string path_;
  std::optional<File> file_;
};

}  // namespace jfr::app
