#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jfr/error.hpp"

namespace jfr::app {

// A mistake on the command line.
class UsageError : public Error {
 public:
  using Error::Error;
};

// A flag is defined once, as plain data. Parsing, help, the manual page and completions are all made from this.
struct Flag {
  std::string name;        // With its dashes.
  std::string value_name;  // Empty for a switch. FILE and DIR are completed as such.
  std::string help;
  std::function<void(const std::string& value)> set;  // Called in command-line order.
  std::string short_name;
  std::vector<std::string> choices;
  bool repeatable = false;
  std::string section;
};

class Flags {
 public:
  // The heading of the flags that are added next.
  void section(std::string heading) { section_ = std::move(heading); }

  // The reference lasts until the next flag is added.
  Flag& add(Flag flag);
  Flag& add_switch(std::string name, bool& target, std::string help);
  Flag& add_text(std::string name, std::string value_name, std::optional<std::string>& target, std::string help);
  Flag& add_texts(std::string name, std::string value_name, std::vector<std::string>& target, std::string help);
  // Repeatable, and split at commas.
  Flag& add_list(std::string name, std::vector<std::string>& target, std::string help);
  Flag& add_count(std::string name, std::size_t& target, std::string help, std::size_t least = 0,
                  std::size_t most = SIZE_MAX);
  Flag& add_choice(std::string name, std::vector<std::string> choices, std::string& target, std::string help);

  const std::vector<Flag>& all() const { return flags_; }

 private:
  std::vector<Flag> flags_;
  std::string section_ = "Options";
};

// Sets the flags that `arguments` name, and returns the other words. Throws UsageError.
std::vector<std::string> parse_arguments(const Flags& flags, std::vector<std::string> arguments);

}  // namespace jfr::app
