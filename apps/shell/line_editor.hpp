#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "apps/shell/completion.hpp"

struct editline;
struct history;

namespace jfr::app {

// Reads lines from the terminal, with editing, a history that outlasts the run, and completion.
class LineEditor {
 public:
  explicit LineEditor(Workspace& workspace);
  LineEditor(const LineEditor&) = delete;
  ~LineEditor();

  // Nothing at the end of input. Ctrl-C gives an empty line.
  std::optional<std::string> read(const std::string& prompt);

 private:
  static LineEditor& of(editline* editor);
  unsigned char complete_at_cursor();
  void remember(const std::string& line);

  Workspace& workspace_;
  std::filesystem::path history_file_;
  struct history* history_;
  editline* editor_;
  std::string prompt_;
};

}  // namespace jfr::app
