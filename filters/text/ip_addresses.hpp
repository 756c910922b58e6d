#pragma once

#include <string>

#include "filters/text/finding.hpp"
#include "filters/text/word_set.hpp"

namespace jfr::filters {

// Finds IPv4 and IPv6 addresses, but not version numbers, and not those that every machine has.
void find_ip_addresses(std::string_view text, RuleIndex rule, Findings& findings);

// The name in `db-1/10.0.0.7:5432`, as Java prints an address.
void find_resolved_hosts(std::string_view text, RuleIndex rule, const ValueWords& words, Findings& findings);

// One spelling for each host: lower case, and an IPv6 address in its shortest form.
std::string canonical_host(std::string_view host);

}  // namespace jfr::filters
