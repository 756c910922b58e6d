#pragma once

#include <fmt/core.h>

#include "apps/batch/batch.hpp"
#include "apps/cli/messages.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {

inline void warn_about(const std::string& input_name, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) warn(fmt::format("{}: {}", visible(input_name), warning));
}

inline void warn_about(const Batch::Item& item, const std::vector<std::string>& warnings) {
  warn_about(item.input_name, warnings);
}

inline void warn_of_undeclared_events(const Batch::Item& item, std::uint64_t count) {
  if (count > 0) warn_about(item, {fmt::format("skipped {} event(s) of undeclared types", count)});
}

}  // namespace jfr::app
