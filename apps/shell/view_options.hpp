#pragma once

#include <string>

#include "apps/shell/result_options.hpp"

namespace jfr::app {

// The flags of `view`, as the command and the shell take them.
struct ViewOptions {
  void declare(Flags& flags);
  // A view, an event type, `types`, `all-views` or `all-events`, to standard output.
  void print(const std::string& name, RecordingSet& recordings) const;

  ResultOptions result;
  std::size_t width = 0;
  std::size_t cell_height = 0;
  std::string truncate;
  bool shows_query = false;
};

}  // namespace jfr::app
