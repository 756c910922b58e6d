#include "apps/cli/flags.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

namespace jfr::app {

Flag& Flags::add(Flag flag) {
  flag.section = section_;
  return flags_.emplace_back(std::move(flag));
}

Flag& Flags::add_switch(std::string name, bool& target, std::string help) {
  return add({std::move(name), "", std::move(help), [&target](const std::string& /*value*/) { target = true; }});
}

Flag& Flags::add_text(std::string name, std::string value_name, std::optional<std::string>& target, std::string help) {
  return add({std::move(name), std::move(value_name), std::move(help),
              [&target](const std::string& value) { target = value; }});
}

Flag& Flags::add_texts(std::string name, std::string value_name, std::vector<std::string>& target, std::string help) {
  const auto set = [&target](const std::string& value) { target.push_back(value); };
  return add({.name = std::move(name),
              .value_name = std::move(value_name),
              .help = std::move(help),
              .set = set,
              .repeatable = true});
}

Flag& Flags::add_list(std::string name, std::vector<std::string>& target, std::string help) {
  const auto set = [&target, name](const std::string& value) {
    const std::vector<std::string> items = absl::StrSplit(value, ',', absl::SkipWhitespace());
    if (items.empty()) throw UsageError(fmt::format("{} needs at least one name", name));
    for (const std::string& item : items) target.emplace_back(absl::StripAsciiWhitespace(item));
  };
  return add({.name = std::move(name), .value_name = "LIST", .help = std::move(help), .set = set, .repeatable = true});
}

Flag& Flags::add_count(std::string name, std::size_t& target, std::string help, std::size_t least, std::size_t most) {
  const auto set = [&target, name, least, most](const std::string& value) {
    if (absl::SimpleAtoi(value, &target) && target >= least && target <= most) return;
    throw UsageError(fmt::format("{} takes a whole number from {}{}, not '{}'", name, least,
                                 most == SIZE_MAX ? " up" : fmt::format(" to {}", most), value));
  };
  return add({std::move(name), "N", std::move(help), set});
}

Flag& Flags::add_choice(std::string name, std::vector<std::string> choices, std::string& target, std::string help) {
  return add({.name = std::move(name),
              .value_name = absl::StrJoin(choices, "|"),
              .help = std::move(help),
              .set = [&target](const std::string& value) { target = value; },
              .choices = std::move(choices)});
}

}  // namespace jfr::app
