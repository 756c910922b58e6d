#include "filters/text/detector.hpp"
#include "filters/text/detectors/authorities.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// A parser that trips over a password quotes the part up to a delimiter, so the parts are learned too.
void add_password(const Scan& scan, Span password, RuleIndex rule) {
  const std::string_view value = password.of(scan.text);
  if (value.empty() || is_placeholder(value)) return;
  scan.add(password, rule);
  for_each_run(
      value, [](char c) { return !is_one_of(c, "/?#@:;&, "); },
      [&](Span part) {
        if (part.size() < value.size() && part.size() >= 4)
          scan.add({password.begin + part.begin, password.begin + part.end}, rule);
      });
}

// `scheme://user:password@host` and `scheme://token@host`
void find_in_urls(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  for (std::size_t at = text.find("://"); at != npos; at = text.find("://", at + 3)) {
    const Authority authority = read_authority(text, at + 3, scan.words);
    const std::string_view user = authority.user.of(text);
    if (user.size() >= 16 && is_opaque(user)) scan.add(authority.user, rule);
    if (!authority.password.empty()) add_password(scan, authority.password, rule);
    // A URL that was cut short before its `@`.
    const std::size_t colon = authority.host.end;
    if (!authority.user.empty() || char_at(text, colon) != ':' || !is_letter(char_at(text, colon + 1))) continue;
    const Span rest{colon + 1, skip(text, colon + 1, [](char c) { return !is_space(c) && !is_quote(c) && c != ':'; })};
    if (looks_like_a_password(rest.of(text), scan.words)) add_password(scan, rest, rule);
  }
}

// `sip:ann:password@host`, which has a scheme but no slashes.
void find_in_sip_addresses(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  for (std::size_t at = text.find("sip:"); at != npos; at = text.find("sip:", at + 4)) {
    const std::string_view address = text.substr(0, at + 256);
    const std::size_t colon = skip(address, at + 4, is_name_char);
    const std::size_t sign = skip(address, colon, [](char c) { return !is_line_end(c) && !is_one_of(c, "@<>"); });
    const bool has_port = !port_at(text, colon).empty();
    if (!is_alnum(char_at(text, at - 1)) && char_at(address, colon) == ':' && char_at(address, sign) == '@' &&
        !has_port)
      add_password(scan, {colon + 1, sign}, rule);
  }
}

// A text that is all `ann:old elm@db.example`, as an error quotes a URL's authority.
void find_in_authority(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  const std::size_t colon = skip(text, 0, is_name_char);
  const std::size_t sign = text.rfind('@');
  const Span host{sign + 1, skip(text, sign + 1, in_host_name)};
  if (colon == 0 || char_at(text, colon) != ':' || sign > colon + 64 || !contains(host.of(text), '.') ||
      std::max(host.end, port_at(text, host.end).end) != text.size())
    return;
  const Span password{colon + 1, sign};
  const std::string_view value = password.of(text);
  if (contains(value, ' ') && value[0] != ' ' && !any_is(value, [](char c) { return is_one_of(c, ":/=<\n"); }))
    add_password(scan, password, rule);
}

std::size_t colon_after_user(std::string_view word, std::size_t sign) {
  const std::size_t first = word.substr(0, sign).find(':');
  return first == npos ? npos : std::min(word.find(':', word.substr(0, first).rfind('=') + 1), sign);
}

// `user:password@host:3306`, Go's `user:password@tcp(host)`, and the `password@host` that an error quotes of a URL.
void find_without_scheme(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  for_each_run(
      text, [](char c) { return static_cast<unsigned char>(c) > ' ' && c != '"'; },
      [&](Span run) {
        const std::string_view word = run.of(text);
        const std::size_t sign = word.rfind('@');
        if (sign == npos || contains(word.substr(0, sign), "://")) return;
        const std::string_view host = Span{sign + 1, skip(word, sign + 1, in_host_name)}.of(word);
        const bool hidden_host = host.empty() && char_at(text, run.end) == stand_in;
        const std::size_t host_end = hidden_host ? run.end + 1 : run.begin + sign + 1 + host.size();
        const bool served = !port_at(text, host_end).empty() || has_at(word, sign + 1, "tcp(");
        const std::size_t colon = colon_after_user(word, sign);
        const bool has_user = colon != npos && colon > 0 && is_name_char(word[colon - 1]);
        const Span password =
            has_user ? Span{run.begin + colon + 1, run.begin + sign} : core_of(text, {run.begin, run.begin + sign});
        if (password.empty() || (host.empty() && !hidden_host)) return;
        const std::string_view user = has_user ? Span{skip_back(word, colon, is_name_char), colon}.of(word) : "";
        const std::string_view value = password.of(text);
        if (is_among(user, {"mailto", "sip", "jdbc"}) || (!has_user && !has_before(text, run.begin, ": "))) return;
        // `Object@1a2b3c` is no host.
        const bool names_host = is_letter(char_at(host, 0)) && !all_are(host, is_hex) && !contains(value, '=');
        const bool is_login = has_user && served && !contains(value, ':') && !contains(value, '/');
        if (is_login || ((served || names_host) && looks_like_a_password(value, scan.words) &&
                         (has_user || !contains(host, '.') || served)))
          add_password(scan, password, rule);
      });
}

}  // namespace

Detector url_passwords(RuleIndex rule) {
  return {{.patterns = {BytePattern::apart(':', '@'), letter_after_sign()}}, [rule](const Scan& scan) {
            find_in_urls(scan, rule);
            if (!contains(scan.text, '@')) return;
            find_without_scheme(scan, rule);
            find_in_sip_addresses(scan, rule);
            find_in_authority(scan, rule);
          }};
}

}  // namespace jfr::filters
