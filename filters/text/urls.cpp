#include "filters/text/urls.hpp"

#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool in_url(char c) { return static_cast<unsigned char>(c) > ' ' && c != '"' && c != '<' && c != '>'; }

// The `@` that ends the user information, in a URL without its scheme.
std::size_t user_information_end(std::string_view url) {
  const std::size_t first = url.find('@');
  if (first == npos || url.starts_with('[')) return npos;
  const std::size_t path = url.find_first_of("/?#;");
  if (path < first) {
    const std::size_t colon = url.find(':');
    if (colon > path) return npos;
    const std::size_t port_end = skip(url, colon + 1, is_digit);
    if (port_end > colon + 1 && port_end <= colon + 6 && is_one_of(url[port_end], "/?;,")) return npos;
    if (port_end == colon + 1 && url[port_end] == '/' && colon == 1) return npos;  // A drive letter.
  }
  std::size_t last = first;
  for (std::size_t at = first + 1; at < url.size(); ++at) {
    if (url[at] == '@') last = at;
    // A path starts only after something that can be a host; other slashes are the password's.
    if (is_one_of(url[at], "/?,;")) {
      const auto in_host = [](char c) { return is_name_char(c) || is_one_of(c, ":[]()"); };
      if (all_are(Span{last + 1, at}.of(url), in_host)) break;
    }
  }
  return last;
}

// Go's and others' `user:password@tcp(host)` and `user:password@host:3306`.
void find_bare_credentials(std::string_view text, RuleIndex rule, Findings& findings) {
  for (std::size_t at = text.find('@'); at != npos; at = text.find('@', at + 1)) {
    const Span host{at + 1, skip(text, at + 1, is_name_char)};
    const std::size_t port_end = skip(text, host.end + 1, is_digit);
    const bool has_port =
        char_at(text, host.end) == ':' && port_end > host.end + 2 && !is_alnum(char_at(text, port_end));
    if (host.empty() || !(has_port || has_at(text, host.begin, "tcp("))) continue;
    const std::size_t begin = skip_back(text, at, [](char c) { return in_url(c) && !is_one_of(c, "='("); });
    const std::size_t colon = skip(text, begin, is_name_char);
    const Span password{colon + 1, at};
    if (colon == begin || text[colon] != ':' || password.empty() ||
        any_is(password.of(text), [](char c) { return c == ':' || c == '/'; }))
      continue;
    const std::string_view user = Span{begin, colon}.of(text);
    if (user != "mailto" && user != "sip" && !is_placeholder(password.of(text))) findings.push_back({password, rule});
  }
}

}  // namespace

Authority read_authority(std::string_view text, std::size_t at) {
  // Most URLs end a short text that has no `@`.
  if (text.size() - at < 256 && text.find('@', at) == npos) return {.host = {at, skip(text, at, is_name_char)}};
  std::size_t end = at;
  bool has_user = false;
  for (; end < text.size() && in_url(text[end]) && !has_at(text, end, "://"); ++end) has_user |= text[end] == '@';
  Authority authority;
  const std::string_view url = Span{at, end}.of(text);
  if (const std::size_t sign = has_user ? user_information_end(url) : npos; sign != npos) {
    const std::size_t colon = std::min(url.find(':'), sign);
    authority.user = {at, at + colon};
    if (colon < sign) authority.password = {at + colon + 1, at + sign};
    at += sign + 1;
  }
  authority.host = {at, skip(text, at, is_name_char)};
  return authority;
}

void find_url_passwords(std::string_view text, RuleIndex rule, Findings& findings) {
  for (std::size_t at = text.find("://"); at != npos; at = text.find("://", at + 3)) {
    const Authority authority = read_authority(text, at + 3);
    const std::string_view user = authority.user.of(text);
    if (user.size() >= 16 && is_opaque(user)) findings.push_back({authority.user, rule});
    if (!is_placeholder(authority.password.of(text))) findings.push_back({authority.password, rule});
  }
  find_bare_credentials(text, rule, findings);
}

}  // namespace jfr::filters
