#pragma once

#include "filters/text/lexicon.hpp"

// The syntax of hosts, of e-mail addresses and of what follows a URL's `://`, which several detectors read.
namespace jfr::filters {

constexpr bool is_host_letter(char c) { return is_letter(c) || is_non_ascii(c); }
constexpr bool in_host_name(char c) { return is_name_char(c) || is_non_ascii(c); }
constexpr bool in_mailbox(char c) { return is_name_char(c) || is_non_ascii(c) || c == '+'; }

// The digits of `:8080` at `at`; empty if no port is there.
Span port_at(std::string_view text, std::size_t at);

// The domain after the `@` at `sign`. It is empty in `Object@1a2b`, `java.base@17.0.1` and `logo@2x.png`.
Span email_domain(std::string_view text, std::size_t sign, const Lexicon& words);
bool is_email(std::string_view text, const Lexicon& words);

// A part that is absent is empty.
struct Authority {
  Span user;
  Span password;
  Span host;
};

// For the position after a `://`. Passwords are pasted in unescaped, so one runs from the colon to the last `@`,
// whatever is in it. This reads no further than the next `://`.
Authority read_authority(std::string_view text, std::size_t at, const Lexicon& words);

// Whether the word before `at` has opened an HTTP URL.
bool is_in_web_address(std::string_view text, std::size_t at);

}  // namespace jfr::filters
