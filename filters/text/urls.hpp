#pragma once

#include "filters/text/finding.hpp"

namespace jfr::filters {

// What follows a URL's `://`. A part that is absent is empty.
struct Authority {
  Span user;
  Span password;
  Span host;
};

// Passwords are often pasted in unescaped, so this allows `@`, `/` and `#` in them.
Authority read_authority(std::string_view text, std::size_t at);

// `scheme://user:password@host`, `scheme://token@host` and `user:password@host:port`.
void find_url_passwords(std::string_view text, RuleIndex rule, Findings& findings);

}  // namespace jfr::filters
