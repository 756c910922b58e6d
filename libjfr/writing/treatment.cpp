#include "libjfr/writing/treatment.hpp"

namespace jfr {

EventSelector Treatment::selector(const Chunk& chunk) const {
  EventSelector selector(chunk);
  for (const auto& selection : selections) selection->restrict(chunk, selector);
  return selector;
}

void Treatment::check() const {
  for (const auto& selection : selections) selection->check();
  if (editor) editor->check();
}

std::vector<std::string> Treatment::warnings() const {
  std::vector<std::string> all;
  for (const auto& selection : selections) {
    for (std::string& warning : selection->warnings()) all.push_back(std::move(warning));
  }
  return all;
}

std::vector<std::shared_ptr<Pass>> Treatment::passes(std::shared_ptr<Pass> last) const {
  std::vector<std::shared_ptr<Pass>> all = preparation;
  all.push_back(std::move(last));
  return all;
}

}  // namespace jfr
