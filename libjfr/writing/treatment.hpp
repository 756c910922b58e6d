#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libjfr/pipeline/pass.hpp"
#include "libjfr/reading/selection.hpp"
#include "libjfr/writing/editor.hpp"

namespace jfr {

// What is done to one recording's events on their way to any output.
struct Treatment {
  std::vector<std::shared_ptr<Selection>> selections;  // An event must pass all.
  std::shared_ptr<Editor> editor;                      // May be null.
  std::vector<std::shared_ptr<Pass>> preparation;      // The passes that those need first.

  EventSelector selector(const Chunk& chunk) const;
  void check() const;
  std::vector<std::string> warnings() const;

  // The preparation, then `last`.
  std::vector<std::shared_ptr<Pass>> passes(std::shared_ptr<Pass> last) const;
};

}  // namespace jfr
