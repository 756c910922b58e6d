#include "apps/ticket/text_hint.hpp"

#include <algorithm>

#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"
#include "apps/ticket/members.hpp"
#include "libjfr/io/output.hpp"

namespace jfr::app {

void point_to_bundle(const std::vector<std::string>& names) {
  constexpr std::ptrdiff_t most_opened = 100;
  const auto end = names.begin() + std::min(std::ssize(names), most_opened);
  if (const auto text = std::find_if(names.begin(), end, is_text_file); text != end)
    report(*text + " is text; 'jfr-tool bundle' sanitises logs together with their recordings");
}

int pointing_to_bundle(const std::vector<std::string>& names, const std::function<int()>& run) try {
  const int status = run();
  if (status == exit_error) point_to_bundle(names);
  return status;
} catch (const OutputClosed&) {
  throw;
} catch (const Error&) {
  point_to_bundle(names);
  throw;
}

}  // namespace jfr::app
