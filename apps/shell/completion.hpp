#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "apps/shell/workspace.hpp"

namespace jfr::app {

struct Completion {
  std::size_t typed = 0;             // So many bytes before the cursor are the start of every choice.
  std::vector<std::string> choices;  // Sorted. Each ends with what must follow it, if anything: a space, / or (.
};

// For the line up to the cursor. Never throws.
Completion complete(Workspace& workspace, std::string_view line);

// The same within a query.
Completion complete_query(Workspace& workspace, std::string_view text);

// Those of the candidates that start with what has been typed.
Completion choose(std::string_view typed, const std::vector<std::string>& candidates, std::string_view ending = "");
// By full name or, failing that, by simple name. Event types that occur hide those that are only declared.
Completion choose_type(Workspace& workspace, std::string_view typed, jfrpath::Root root);

}  // namespace jfr::app
