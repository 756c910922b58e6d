#include "filters/text/detectors/authorities.hpp"

#include "filters/text/detectors/value_extent.hpp"
#include "filters/text/harmless_words.hpp"

namespace jfr::filters {
namespace {

bool in_host(char c) { return in_host_name(c) || c == stand_in; }

bool has_parameter(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at)
    if (is_one_of(text[at], "?;&") && starts_pair(text, at + 1)) return true;
  return false;
}

// Whether `app:8080/x@y` is a host, a port and a path, and not a user and a password that starts with digits.
bool starts_with_host_and_port(std::string_view url, std::size_t colon, std::size_t sign, bool web,
                               const Lexicon& words) {
  const std::size_t end = skip(url, colon + 1, is_digit);
  if (end == colon + 1 || end > colon + 6 || end == sign || is_word_char(url[end]) || is_one_of(url[end], "-_!$%*+=~^"))
    return false;
  const std::string_view first = url.substr(0, colon);
  const std::string_view rest = Span{end, sign}.of(url);
  if (words.is_anonymous_host(first) || has_parameter(rest) || std::ranges::count_if(rest, is_space) > 1) return true;
  const bool served = web || words.has<WordList::ports>(Span{colon + 1, end}.of(url));
  if (contains(first, '.') && !contains(first, '@') && served) return true;
  return (served || first.ends_with(stand_in)) && (any_is(rest, is_space) || is_harmless(rest, words));
}

// The last `@` that can end a password which holds the one at `sign`.
std::size_t last_sign(std::string_view url, std::size_t sign) {
  for (std::size_t next = 0; (next = url.find('@', sign + 1)) != npos; sign = next) {
    const std::string_view between = Span{sign + 1, next}.of(url);
    const std::size_t host_end = skip(between, 0, in_host);
    const bool has_host = host_end > 0 && (is_one_of(char_at(between, host_end), ":/?;") ||
                                           contains(between.substr(0, host_end), '.') || between[0] == stand_in);
    if (has_host && has_parameter(between)) break;
    // Past a space or a quote, only a host with a port or a path shows that the URL goes on.
    const bool leaves_word = any_is(between, [](char c) { return is_space(c) || is_quote(c); });
    if (leaves_word && (has_host || !is_one_of(char_at(url, skip(url, next + 1, in_host)), ":/"))) break;
  }
  return sign;
}

}  // namespace

Span port_at(std::string_view text, std::size_t at) {
  if (char_at(text, at) != ':') return {};
  const Span port{at + 1, skip(text.substr(0, at + 7), at + 1, is_digit)};
  return port.size() >= 2 && port.size() <= 5 && !is_letter(char_at(text, port.end)) ? port : Span{};
}

bool is_in_web_address(std::string_view text, std::size_t at) {
  const std::string_view before = Span{skip_back(text, at, [](char c) { return !is_space(c); }), at}.of(text);
  return contains(before, "http://") || contains(before, "https://");
}

Span email_domain(std::string_view text, std::size_t sign, const Lexicon& words) {
  Span domain = core_of(text, {sign + 1, skip(text, sign + 1, [](char c) { return in_host_name(c) && c != '_'; })});
  if (domain.empty() || domain.begin != sign + 1) return {};
  std::size_t dot = domain.of(text).rfind('.');
  if (dot == npos) return {};
  const std::string_view last = domain.of(text).substr(dot + 1);
  if (words.has<WordList::extensions>(last) && !words.has<WordList::domains>(last) && last.size() > 2) {
    domain.end = domain.begin + dot;
    dot = domain.of(text).rfind('.');
    if (dot == npos) return {};
  }
  const std::string_view name = domain.of(text);
  // What a thread's name appends is no part of it: `ann@example.com-worker-1`.
  const std::string_view top = Span{dot + 1, skip(name, dot + 1, is_host_letter)}.of(name);
  domain.end = domain.begin + dot + 1 + top.size();
  const bool one_case = !any_is(top, is_upper) || !any_is(top, is_lower) || any_is(name.substr(0, dot), is_upper);
  const bool lettered = any_is(name.substr(0, dot), is_host_letter) || !contains(name.substr(0, dot), '.');
  return top.size() >= 2 && one_case && lettered && !is_digit(char_at(text, domain.end)) ? domain : Span{};
}

bool is_email(std::string_view text, const Lexicon& words) {
  const std::size_t sign = skip(text, 0, in_mailbox);
  return sign > 0 && char_at(text, sign) == '@' && email_domain(text, sign, words).end == text.size();
}

Authority read_authority(std::string_view text, std::size_t at, const Lexicon& words) {
  const auto host_at = [&](std::size_t begin) { return Span{begin, skip(text, begin, in_host)}; };
  std::string_view url = Span{at, std::min(text.find("://", at), text.size())}.of(text);
  if (!contains(url, '@')) return {.host = host_at(at)};
  url = url.substr(
      0, skip(url, 0, [](char c) { return c == '\t' || c == stand_in || static_cast<unsigned char>(c) >= ' '; }));
  std::size_t colon = skip(url, 0, [](char c) { return !is_space(c) && !is_quote(c) && !is_one_of(c, ":/?#;<>[("); });
  // SMB's `DOMAIN;user:password@host`.
  if (const std::size_t end = char_at(url, colon) == ';' ? skip(url, colon + 1, in_host) : colon;
      end > colon + 1 && is_one_of(char_at(url, end), ":@"))
    colon = char_at(url, end) == ':' ? end : end + 1;
  const bool is_drive = colon == 1 && is_slash(char_at(url, 2));
  const std::size_t first_sign =
      char_at(url, colon) == ':' && !is_drive && !is_blank(char_at(url, colon + 1)) ? url.find('@', colon) : npos;
  const std::string_view scheme = Span{skip_back(text, at - 3, is_letter, 8), at - 3}.of(text);
  if (first_sign != npos &&
      !starts_with_host_and_port(url, colon, first_sign, is_among(scheme, {"http", "https", "ws", "wss"}), words)) {
    const std::size_t sign = last_sign(url, first_sign);
    return {{at, at + colon}, {at + colon + 1, at + sign}, host_at(at + sign + 1)};
  }
  const std::size_t sign = url.substr(0, colon).rfind('@');
  return sign == npos ? Authority{.host = host_at(at)}
                      : Authority{.user = {at, at + sign}, .host = host_at(at + sign + 1)};
}

}  // namespace jfr::filters
