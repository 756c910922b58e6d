#pragma once

#include "filters/text/rules.hpp"

namespace jfr::filters {

// Adds a TOML rule file's rules. An error names `origin` and the line.
void read_rule_file(std::string_view text, const std::string& origin, RuleSet& rules);

// Switches off the built-in rules with this id. Throws if there is none.
void remove_rules(RuleSet& rules, const std::string& id);

// Throws if the set is full, or if the rule's pseudonym prefix could not be recognised again.
RuleIndex add_rule(RuleSet& rules, Rule rule);

}  // namespace jfr::filters
